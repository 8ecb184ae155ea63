"""Prints reference.txt: what the statistics must agree with, computed without perfcase.

    scripts/python-with scipy tests/data/make_reference.py > tests/data/reference.txt

Distributions come from SciPy. E-values are plain products of exact fractions, where perfcase sums
logarithms, and ranks are found by trying each one, where perfcase bisects.
"""

import math
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction

import scipy
from scipy import stats

STAKES = [Fraction(percent, 100) for percent in (6, 12, 25, 50, 90)]
FREEDOMS = [1, 2, 3, 4.5, 7, 30, 100, 1e3, 1e4, 1e6]


def heading(columns: str) -> None:
    print(f"\n# {columns}")


def row(kind: str, *numbers: float) -> None:
    print(kind, *(repr(float(number)).removesuffix(".0") for number in numbers))


def e_value(observations: Sequence[float]) -> Fraction:
    wealths = [Fraction(1)] * len(STAKES)
    for x in observations:
        wealths = [wealth * (1 + stake * Fraction(x)) for wealth, stake in zip(wealths, STAKES)]
    return sum(wealths, Fraction(0)) / len(STAKES)


def sign_e_value(wins: int, losses: int) -> Fraction:
    return Fraction(sum((1 + stake) ** wins * (1 - stake) ** losses for stake in STAKES), len(STAKES))


def logarithm(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator)


def wins_needed(count: int, threshold: int) -> int:
    return next((wins for wins in range(count + 1) if sign_e_value(wins, count - wins) >= threshold), 0)


def rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 4) for value in values]


def print_distribution() -> None:
    heading("tails: t, degrees of freedom, p")
    for freedom in FREEDOMS:
        for t in (0, 1e-3, 0.5, 1, 1.7, 2.5, 6, 12, 35, 1e3, 1e12):
            row("tails", t, freedom, 2 * stats.t.sf(t, freedom))
    heading("critical: alpha, degrees of freedom, t")
    for freedom in FREEDOMS:
        for alpha in (0.9, 0.5, 0.05, 0.02, 1e-3, 1e-6, 1e-12):
            row("critical", alpha, freedom, stats.t.isf(alpha / 2, freedom))


def print_samples(source: random.Random) -> None:
    samples = [rounded(source.gauss(mean, 1) for _ in range(count))
               for count, mean in ((2, 1), (3, -2), (5, 0), (8, 0.7), (8, 1e3), (40, -0.3))]
    samples += [[1, 1, 2, 2, 2, 7], rounded(1e9 + source.random() for _ in range(7))]
    heading("test: alpha, p, low, high, values")
    for values in samples:
        result = stats.ttest_1samp(values, 0)
        for alpha in (0.05, 0.002):
            row("test", alpha, result.pvalue, *result.confidence_interval(1 - alpha), *values)
    heading("summary: mean, deviation, quantiles at 0, 10, 25, 50, 75, 99 and 100%, values")
    for values in samples:
        quantiles = stats.scoreatpercentile(values, [0, 10, 25, 50, 75, 99, 100])
        row("summary", stats.tmean(values), stats.tstd(values), *quantiles, *values)


def print_evidence(source: random.Random) -> None:
    heading("evidence: ln E, observations")
    for count, lean in ((0, 0), (1, 0), (10, 0), (25, 0.5), (25, -0.5), (60, 0.2)):
        observations = rounded(max(-1, min(1, source.gauss(lean, 0.6))) for _ in range(count))
        row("evidence", logarithm(e_value(observations)), *observations)
    heading("signs: wins, losses, ln E")
    for wins, losses in ((0, 0), (8, 0), (9, 0), (0, 9), (20, 5), (250, 250), (5000, 0), (0, 20000)):
        row("signs", wins, losses, logarithm(sign_e_value(wins, losses)))
    heading("wins: count, threshold, the fewest wins that reach it")
    for threshold in (50, 150, 5000):
        for count in (0, 1, 8, 9, 10, 11, 15, 16, 30, 100, 501, 1000):
            row("wins", count, threshold, wins_needed(count, threshold))
    heading("fewest: threshold, the fewest signs that can reach it")
    for threshold in (2, 50, 100, 150, 500, 5000, 10**6):
        row("fewest", threshold, next(count for count in range(99) if wins_needed(count, threshold)))


def median_interval(values: Sequence[float], threshold: int) -> tuple[float, float, float]:
    wins, ranked = wins_needed(len(values), threshold), sorted(values)
    return stats.scoreatpercentile(ranked, 50), ranked[len(ranked) - wins], ranked[wins - 1]


def print_intervals(source: random.Random) -> None:
    def times(count: int, factor: float) -> list[float]:
        return rounded(factor * source.lognormvariate(0, 0.05) for _ in range(count))

    def changes(baseline: Sequence[float], candidate: Sequence[float]) -> list[float]:
        return [math.log(after / before) for before, after in zip(baseline, candidate)]

    heading("median: median, low, high, values")
    for count in (9, 10, 17, 60):
        values = times(count, 1)
        row("median", *median_interval(values, 50), *values)
    heading("sequential: comparisons, p, change, low, high, the baseline's values, the candidate's")
    for count, comparisons, factor in ((9, 1, 1.3), (24, 1, 1.05), (24, 3, 0.9), (50, 1, 1)):
        baseline, candidate = times(count, 1), times(count, factor)
        logs = changes(baseline, candidate)
        ups, downs = sum(log > 0 for log in logs), sum(log < 0 for log in logs)
        p = float(1 / max(Fraction(1), sign_e_value(ups, downs), sign_e_value(downs, ups)))
        interval = map(math.expm1, median_interval(logs, 50 * comparisons))
        row("sequential", comparisons, p, *interval, *baseline, *candidate)
    heading("paired: as sequential, by the t interval of the log ratios")
    for count, comparisons, factor in ((3, 1, 1.5), (5, 1, 1), (8, 1, 0.8), (9, 4, 1.1)):
        baseline, candidate = times(count, 1), times(count, factor)
        logs = changes(baseline, candidate)
        result = stats.ttest_1samp(logs, 0)
        interval = map(math.expm1, (stats.tmean(logs), *result.confidence_interval(1 - 0.02 / comparisons)))
        row("paired", comparisons, result.pvalue, *interval, *baseline, *candidate)


def print_two_samples(source: random.Random) -> None:
    def draw(count: int, mean: float, digits: int) -> list[float]:
        return sorted(round(source.gauss(mean, 2), digits) for _ in range(count))

    def rank_sum(first: Sequence[float], second: Sequence[float]) -> float:
        return float(sum(stats.rankdata([*first, *second])[:len(first)]))

    heading("ranks: p, the first's count, its values, the second's")
    for count, other in ((1, 1), (3, 3), (4, 9), (10, 10), (25, 30)):
        first, second = draw(count, 20, 6), draw(other, 21, 6)
        row("ranks", stats.mannwhitneyu(first, second, method="exact").pvalue, count, *first, *second)
    for count, other in ((3, 4), (6, 6), (8, 5)):
        first, second = draw(count, 20, 0), draw(other, 22, 0)
        p = stats.permutation_test((first, second), rank_sum, n_resamples=math.inf).pvalue
        row("ranks", p, count, *first, *second)
    first, second = draw(60, 20, 0), draw(62, 21, 0)
    row("ranks", stats.mannwhitneyu(first, second, method="asymptotic").pvalue, 60, *first, *second)
    heading("welch: as ranks")
    for count, other in ((3, 3), (4, 20), (30, 12)):
        first, second = draw(count, 20, 4), [2 * value for value in draw(other, 11, 4)]
        row("welch", stats.ttest_ind(first, second, equal_var=False).pvalue, count, *first, *second)


def main() -> None:
    print(f"# Written by make_reference.py, with SciPy {scipy.__version__}.")
    source = random.Random(1)
    print_distribution()
    print_samples(source)
    print_evidence(source)
    print_intervals(source)
    print_two_samples(source)


if __name__ == "__main__":
    main()
