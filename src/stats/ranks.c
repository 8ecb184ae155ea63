#include "stats/ranks.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const double most_exact_steps = 5e7;

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

static bool can_be_exact(size_t chosen, size_t count)
{
    return 2 * pow((double)chosen * (double)count, 2) <= most_exact_steps;
}

/* In how many ways so many of the ranks add up to each sum, from 0 to *most. For the caller to
 * free.
 */
static double *count_sums(const size_t *ranks, size_t count, size_t chosen, size_t *most)
{
    size_t width = (*most = chosen * ranks[count - 1]) + 1;
    double *ways = allocate((chosen + 1) * width, sizeof(double));
    ways[chosen * width] = 1; /* row r is for chosen - r ranks, so that the answer comes first */
    for (size_t i = 0; i < count; i++)
        for (size_t taken = chosen < i + 1 ? chosen : i + 1; taken > 0; taken--)
            for (size_t sum = ranks[i]; sum <= taken * ranks[i]; sum++)
                ways[(chosen - taken) * width + sum] +=
                    ways[(chosen - taken + 1) * width + sum - ranks[i]];
    return ways;
}

/* Midranks, doubled so that they are whole. Returns their sum over the first sample. */
static size_t find_ranks(size_t *ranks, const struct two_samples *samples, double *ties)
{
    size_t a = 0, b = 0, sum = 0;
    while (a < samples->first_count || b < samples->second_count) {
        double value = fmin(a < samples->first_count ? samples->first[a] : INFINITY,
                            b < samples->second_count ? samples->second[b] : INFINITY);
        size_t start = a + b, firsts = 0;
        for (; a < samples->first_count && samples->first[a] == value; a++)
            firsts++;
        while (b < samples->second_count && samples->second[b] == value)
            b++;
        for (size_t i = start; i < a + b; i++)
            ranks[i] = start + 1 + a + b;
        sum += firsts * (start + 1 + a + b);
        *ties += pow((double)(a + b - start), 3) - (double)(a + b - start);
    }
    return sum;
}

double ranks_p(const struct two_samples *samples)
{
    struct two_samples smaller_first = *samples;
    if (samples->second_count < samples->first_count)
        smaller_first = (struct two_samples){samples->second, samples->first, samples->second_count,
                                             samples->first_count};
    size_t chosen = smaller_first.first_count, count = chosen + smaller_first.second_count, most;
    if (!chosen)
        return 1;
    size_t *ranks = allocate(count, sizeof(*ranks));
    double ties = 0, p, m = (double)chosen, n = (double)count;
    size_t observed = find_ranks(ranks, &smaller_first, &ties);
    if (can_be_exact(chosen, count)) {
        double *ways = count_sums(ranks, count, chosen, &most), below = 0, above = 0, all = 0;
        for (size_t sum = 0; sum <= most; sum++) {
            below += sum <= observed ? ways[sum] : 0;
            above += sum >= observed ? ways[sum] : 0;
            all += ways[sum];
        }
        p = 2 * fmin(below, above) / all;
        free(ways);
    } else {
        double variance = m * (n - m) / 12 * (n + 1 - ties / (n * (n - 1)));
        double distance = fabs((double)observed - m * (n + 1)) / 2 - 0.5;
        p = variance > 0 && distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
    }
    free(ranks);
    return fmin(1, p);
}

size_t ranks_critical(size_t first_count, size_t second_count, double alpha)
{
    size_t chosen = first_count < second_count ? first_count : second_count;
    size_t count = first_count + second_count, most, k = 0;
    double pairs = (double)first_count * (double)second_count;
    if (!chosen)
        return 0;
    if (!can_be_exact(chosen, count)) {
        double low = 0, high = 40;
        while (high - low > 1e-9)
            *(erfc((low + high) / 2 / M_SQRT2) > alpha ? &low : &high) = (low + high) / 2;
        return (size_t)fmax(0,
                            floor(pairs / 2 + 0.5 - high * sqrt(pairs * ((double)count + 1) / 12)));
    }
    size_t *ranks = allocate(count, sizeof(*ranks));
    for (size_t i = 0; i < count; i++)
        ranks[i] = i + 1;
    double *ways = count_sums(ranks, count, chosen, &most), all = 0, tail = 0;
    for (size_t sum = 0; sum <= most; sum++)
        all += ways[sum];
    while (2 * (tail += ways[chosen * (chosen + 1) / 2 + k]) <= alpha * all)
        k++;
    free(ways);
    free(ranks);
    return k;
}

/* How many differences are at most the limit, and the largest of them. */
static size_t count_up_to(const struct two_samples *samples, double limit, double *largest)
{
    size_t count = 0, b = 0;
    *largest = -INFINITY;
    for (size_t a = 0; a < samples->first_count; a++) {
        while (b < samples->second_count && samples->second[b] - samples->first[a] <= limit)
            b++;
        count += b;
        *largest = b ? fmax(*largest, samples->second[b - 1] - samples->first[a]) : *largest;
    }
    return count;
}

/* There may be too many to list, so the limit is halved in on. */
double ranks_difference(const struct two_samples *samples, size_t k)
{
    double low = samples->second[0] - samples->first[samples->first_count - 1], largest;
    double high = samples->second[samples->second_count - 1] - samples->first[0];
    if (count_up_to(samples, low, &largest) >= k)
        return low;
    for (int step = 0; step < 70; step++) {
        double middle = low / 2 + high / 2;
        if (count_up_to(samples, middle, &largest) >= k)
            high = largest;
        else
            low = middle;
    }
    return high;
}

size_t ranks_fewest(double alpha)
{
    size_t count = 1;
    for (double ways = 2; 2 / ways > alpha; count++)
        ways *= (double)((2 * count + 1) * (2 * count + 2)) / (double)((count + 1) * (count + 1));
    return count;
}
