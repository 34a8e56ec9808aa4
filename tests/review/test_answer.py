import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker
from compactaudit.review.answer import check_answer
from compactaudit.review.types import ReviewError
from compactaudit.review.wording import overlap
from tests.review.made import FINDING, point

MESSAGE = f"{FINDING} Never use `Redis`, it's **too big**.\nKeep A; drop B. 不要修改数据库。好的。"
BLOCKS = [
    Block(3, Speaker.ASSISTANT, Channel.PROSE, MESSAGE),
    Block(4, Speaker.TOOL, Channel.RESULT, "A tool said this."),
]
GOOD = json.dumps([point(3, FINDING)])


def texts(*points):
    return [each.quotes[0].text for each in check_answer(json.dumps(points), BLOCKS).review.points]


@pytest.mark.parametrize(
    "answer",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here are [the] points:\n```\n{GOOD}\n```\nThat is all [1].",
        f"<think>Perhaps {json.dumps([point(3, 'Keep A')])}</think>\n{GOOD}",
        f'{{"points": {GOOD}}}',
    ],
)
def test_the_list_is_found_in_what_surrounds_it(answer):
    assert [each.quotes[0].text for each in check_answer(answer, BLOCKS).review.points] == [FINDING]


@pytest.mark.parametrize(
    "answer",
    ["", "I found nothing [].", "null", "{}", "[1, 2]", GOOD[:-1], f"{GOOD}\nOr rather: {GOOD[:-9]}", '[{"a":' * 9000],
    ids=range(8),
)
def test_what_is_no_whole_list_of_points_is_refused(answer):
    with pytest.raises(ReviewError, match="nothing was stored"):
        check_answer(answer, BLOCKS)


@pytest.mark.parametrize(
    ("quote", "stored"),
    [
        ("Never use Redis, it’s too  big.", "Never use `Redis`, it's **too big**."),
        ("use `Redis`", "Never use `Redis`, it's **too big**."),
        ("修改数据库", "不要修改数据库。"),
    ],
)
def test_the_transcripts_own_whole_sentence_is_stored(quote, stored):
    assert texts(point(3, quote)) == [stored]


def test_two_points_in_one_sentence_stay_apart():
    assert texts(point(3, "Keep A"), point(3, "drop B", status="overruled")) == ["Keep A", "drop B"]


@pytest.mark.parametrize(
    "bad",
    [
        point(2, FINDING),
        point(4, "A tool said this."),
        point(3, "Mocking it can work"),
        point(3, "ocking it"),
        point(3, "Mocking … import."),
        point(3, "."),
        point("INVENTED", FINDING),
        point(3, FINDING, kind="INVENTED"),
        point(3, FINDING, status=None),
        point(3, FINDING, survival=["INVENTED"]),
        point(3, FINDING) | {"quotes": "INVENTED"},
        "INVENTED",
    ],
)
def test_a_bad_point_is_dropped_counted_and_never_repeated(bad):
    review, warnings = check_answer(json.dumps([point(3, FINDING), bad]), BLOCKS)
    assert (len(review.points), review.n_unchecked, len(warnings)) == (1, 1, 1)
    assert "INVENTED" not in warnings[0].upper()


def test_a_point_stands_on_its_other_quotes():
    both = point(3, FINDING) | {"quotes": [{"line": 3, "text": "Made up."}, {"line": "3", "text": FINDING}]}
    review, warnings = check_answer(json.dumps([both]), BLOCKS)
    assert (review.points[0].quotes[0].text, review.n_unchecked) == (FINDING, 0)
    assert warnings == ["Point 1 of the answer: quote 1 is not on line 3."]


def test_a_short_reply_overlaps_only_itself():
    assert overlap("yes", "`yes`") and overlap("Use tabs.", "Fine. Use  tabs.")
    assert not overlap("yes", "I said yes to the plan.")


_ANY = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=5), st.lists, max_leaves=3)
_PART = st.builds(lambda start, length: MESSAGE[start : start + length], st.integers(0, 120), st.integers(0, 60))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.just(3) | _ANY, _PART | _ANY, st.just("rule") | _ANY, _ANY)
def test_whatever_is_answered_only_the_transcripts_words_are_kept(line, text, kind, worth):
    assert all(each in MESSAGE for each in texts(point(3, FINDING), point(line, text, kind, worth=worth)))
