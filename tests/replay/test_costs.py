import pytest

from compactaudit.model import Compaction, Size
from compactaudit.replay.costs import Bill, Prices
from compactaudit.replay.report import dollars

SIZE = Size(messages=100, characters=300_000, summary_characters=4_800, after_characters=4_800)


def bill(prices=Prices(), before=80_000, after=None):  # noqa: B008
    return Bill(Compaction(1, 1, None, "auto", "key", tokens_before=before, tokens_after=after), SIZE, prices)


def test_the_published_example():
    assert bill().summary_tokens.n == 1_200
    assert dollars(bill().cold_summary) == "$0.344"
    assert dollars(bill(Prices(input=2, output=10)).cold_summary) == "$0.172"
    assert dollars(bill().by_pruning(50_000).compacting) == "$0.0034"
    assert dollars(Prices(cache_write=4).cache_miss(80_000)) == "$0.304"


def test_a_compaction_reads_from_the_cache_and_a_miss_pays_the_write_price():
    assert dollars(bill().by_summary().compacting) == "$0.040"
    assert dollars(Prices().cache_miss(80_000)) == "$0.384"


def test_the_cache_miss_is_paid_once_on_what_is_left():
    cost = bill(after=20_000).by_summary()
    assert cost.tokens_after == (20_000, True)
    assert (cost.cache_miss, cost.total, cost.later_request) == pytest.approx((0.096, 0.136, 0.004))


@pytest.mark.parametrize(("characters", "tokens"), [(4_800, 20_000), (152_400, 50_000), (300_000, 80_000)])
def test_a_pruned_size_lies_between_the_two_recorded_ones(characters, tokens):
    assert bill(after=20_000).by_pruning(characters).tokens_after == (tokens, False)


def test_with_no_recorded_count_the_tokens_are_marked_as_an_estimate():
    assert (str(bill().tokens_before), str(bill(before=None).tokens_before)) == ("80,000", "~75,000")
