from harness.figures import best, percentile, summarise
from harness.results import Repeat, Results, Series


def series(variant, *repeats):
    return Series("chain", "any", variant, repeats=[Repeat(samples) for samples in repeats])


def test_percentiles_are_by_nearest_rank():
    samples = list(range(3000, 0, -1))
    found = [percentile(samples, percent) for percent in (0, 50, 99, 99.9, 100)]
    assert found == [1, 1500, 2970, 2997, 3000]


def test_a_disturbed_repeat_shows_in_the_tail_and_range_but_not_the_median():
    figures = summarise(series("any", [10, 11, 12], [500, 600, 700], [10, 10, 11]))
    assert (figures.p50, figures.p99) == (11, 700)
    assert (figures.lowest_p50, figures.highest_p50) == (10, 600)


def test_variants_rank_by_median_and_not_by_their_luckiest_sample():
    results = Results("", [series("erratic", [1, 90, 90]), series("steady", [20, 20, 20])])
    assert best(results)["chain", "any"].variant == "steady"


def test_the_worst_of_a_few_samples_does_not_pass_for_a_p999():
    assert summarise(series("any", [1] * 998 + [9])).p999 is None
    assert summarise(series("any", [1] * 999 + [9])).p999 == 1
