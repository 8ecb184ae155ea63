"""The order of the runs, and how many there are."""
import pytest

WAVERING = "echo $((90 + HYPERFINE_ITERATION % 2 * 20))"
LOGGING = ["--set", "v=a,b,c", "echo {v}:$HYPERFINE_ITERATION >> log"]
# Short runs are queued in batches only when nothing has to be done between them.
QUEUED, ONE_BY_ONE = ["--no-counters"], ["--timeout", "100s"]


def order_of(here, *args):
    here.write("log", "")
    here.run("bench", *args, *LOGGING)
    return here.read("log").split()


def sampling_of(here, *args):
    document = here.ask("bench", "--read", *args)
    record = document["sampling"][0]
    for benchmark in document["benchmarks"]:
        assert len(benchmark["metrics"]["value"]["samples"]) == record["rounds"]
    return record


def test_each_round_runs_every_variant_once_in_a_new_order(here):
    log = order_of(here, "--runs", 60, "--seed", 1)
    rounds = [log[i:i + 3] for i in range(0, len(log), 3)]
    assert [sorted(runs) for runs in rounds] == [[f"{v}:{i}" for v in "abc"] for i in range(60)]
    assert len({tuple(run[0] for run in runs) for runs in rounds}) == 6


def test_a_seed_fixes_the_order(here):
    first, again, other = (order_of(here, "--runs", 20, "--seed", seed) for seed in (7, 7, 8))
    assert first == again != other


def test_without_a_seed_the_order_is_new_and_can_be_repeated(here):
    seed = here.ask("bench", "--runs", 20, *LOGGING)["sampling"][0]["seed"]
    first = here.read("log").split()
    assert order_of(here, "--runs", 20) != first
    assert order_of(here, "--runs", 20, "--seed", seed) == first


def test_queueing_does_not_change_the_order(here):
    args = ["--runs", 100, "--seed", 3]
    assert order_of(here, *args, *QUEUED) == order_of(here, *args, *ONE_BY_ONE)


def test_queued_samples_go_to_their_own_variants(here):
    large = "dd if=/dev/zero of=/dev/null bs=8M count=1"
    small, big = here.ask("bench", *QUEUED, "--runs", 40, "true", large)["benchmarks"]
    assert max(small["metrics"]["rss"]["samples"]) < 8 << 20 < min(big["metrics"]["rss"]["samples"])


@pytest.mark.parametrize("failure", ["exit 7", "kill -9 $$"])
@pytest.mark.parametrize("index", [5, 38])
def test_a_failure_in_a_queue_names_its_run_and_is_the_last(here, failure, index):
    here.write("run", f'echo $1:$HYPERFINE_ITERATION | tee -a log >&2\n'
                      f'[ $1:$HYPERFINE_ITERATION != b:{index} ] || {failure}\n')
    error = here.ask("bench", *QUEUED, "--runs", 100, "sh run a", "sh run b", expect=4)
    assert f"'sh run b', run {index + 1}:" in error["message"]
    assert error["stderr"].split() == [f"b:{index}"]
    assert here.read("log").split()[-1] == f"b:{index}"


def test_a_queue_never_passes_max_runs(here):
    assert len(order_of(here, *QUEUED, "--max-runs", 53, "--min-time", "100s")) == 3 * 53


def test_a_queue_starts_no_round_after_the_budget(here):
    # The fourth run outlasts the budget by itself.
    document = here.ask("bench", *QUEUED, "--runs", 1000, "--budget", "50ms",
                        "[ $HYPERFINE_ITERATION -lt 3 ] || sleep 0.05")
    assert document["sampling"][0]["rounds"] <= 4


def test_every_queued_run_is_a_sample(here):
    document = here.ask("bench", *QUEUED, "--min-time", "0.3s", "echo >> log")
    assert len(document["benchmarks"][0]["metrics"]["time"]["samples"]) == len(here.read("log"))


@pytest.mark.parametrize("runs", [1, 3, 25])
def test_runs_is_exact_however_clear_the_answer(here, runs):
    record = sampling_of(here, "--runs", runs, "--min-time", "0s", "echo 1", "echo 2")
    assert (record["rounds"], record["stopped"]) == (runs, "runs")


def test_min_runs_delays_a_clear_answer(here):
    record = sampling_of(here, "--min-runs", 17, "--min-time", "0s", "echo 1", "echo 2")
    assert (record["rounds"], record["stopped"]) == (17, "decided")


def test_a_low_min_runs_does_not_let_too_few_runs_decide(here):
    assert sampling_of(here, "--min-runs", 2, "--min-time", "0s", "echo 1", "echo 2")["rounds"] == 9


def test_max_runs_ends_an_unclear_comparison(here):
    record = sampling_of(here, "--max-runs", 15, "--min-time", "0s", "echo 100", WAVERING)
    assert (record["rounds"], record["stopped"]) == (15, "runs")


def test_max_runs_beats_the_minimum(here):
    assert sampling_of(here, "--max-runs", 4, "--min-time", "100s", "echo 1", "echo 2")["rounds"] == 4


def test_min_time_delays_a_clear_answer(here):
    record = sampling_of(here, "--min-time", "300ms", "echo 1", "echo 2")
    assert record["stopped"] == "decided" and record["elapsed"] >= 0.3


def test_the_budget_ends_an_unclear_comparison(here):
    record = sampling_of(here, "--budget", "200ms", "--min-time", "0s", "echo 100", WAVERING)
    assert record["stopped"] == "budget" and record["elapsed"] >= 0.2


def test_a_given_budget_beats_the_minimum_but_one_round_is_run(here):
    record = sampling_of(here, "--budget", "0s", "echo 1", "echo 2")
    assert (record["rounds"], record["stopped"]) == (1, "budget")


def test_warm_up_runs_come_first_and_are_no_samples(here):
    count = "echo {v} >> log; wc -l < log"
    document = here.ask("bench", "--read", "--warmup", 3, "--runs", 2, "--set", "v=a,b", count)
    assert sorted(here.read("log").split()[:6]) == list("aaabbb")
    assert sorted(value for benchmark in document["benchmarks"]
                  for value in benchmark["metrics"]["value"]["samples"]) == [7, 8, 9, 10]
