import pytest

from harness.figures import percentile, ranked, summarise
from harness.programs import ProgramError
from harness.runner import parse_samples


def test_percentiles_are_by_nearest_rank():
    samples = list(range(1000, 0, -1))
    found = [percentile(samples, percent) for percent in (0, 50, 99, 99.9, 100)]
    assert found == [1, 500, 990, 999, 1000]


def test_a_disturbed_repeat_shows_in_the_tail_and_range_but_not_the_median():
    figures = summarise("any", [[10, 11, 12], [500, 600, 700], [10, 10, 11]])
    assert (figures.p50, figures.p99) == (11, 700)
    assert (figures.lowest_p50, figures.highest_p50) == (10, 600)


def test_variants_rank_by_median_and_not_by_their_luckiest_sample():
    variants = ranked({"erratic": [[1, 90, 90]], "steady": [[20, 20, 20]]})
    assert [figures.variant for figures in variants] == ["steady", "erratic"]


def test_only_whole_and_sane_output_counts():
    assert parse_samples("1.5\n2e3\n", 2) == [1.5, 2000]
    for output in ("", "1\n", "1\n2\n3\n", "1\nwarning\n", "1\nNaN\n", "1\ninf\n", "1\n-1\n"):
        with pytest.raises(ProgramError):
            parse_samples(output, 2)
