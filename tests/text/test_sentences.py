import random

import pytest

from compactaudit.text.markdown import code_spans, frontmatter, without_code, without_withdrawn
from compactaudit.text.sentences import LONGEST, sentences
from compactaudit.text.terms import terms_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Set retries to 3. Never push to main.", ["Set retries to 3.", "Never push to main."]),
        ("Use a cache, e.g. Redis. Call `a. b` once!", ["Use a cache, e.g. Redis.", "Call `a. b` once!"]),
        ("不要用 pandas。先问我！好吗", ["不要用 pandas。", "先问我！", "好吗"]),
        ("テストは消さない。「必ず確認する。」次へ", ["テストは消さない。", "「必ず確認する。」", "次へ"]),
        ("Before.\n~~~\nNever do this.\n~~~\nAfter.", ["Before.", "After."]),
        ("````md\n```\ninner\n```\n````\nAfter.", ["After."]),
        ("It printed: ```\nNever do this.\n```\nAfter.", ["It printed:", "After."]),
        (
            "## Plan\n1. First one.\n- [x] Second\n\n---\n| a | b |\n|---|---|",
            ["Plan", "First one.", "Second", "| a | b |"],
        ),
        ("x" * 60 + " goes\non here.\nnew line", ["x" * 60 + " goes\non here.", "new line"]),
    ],
)
def test_sentences(text, expected):
    assert [cut.text for cut in sentences(text)] == expected


def test_a_sentence_knows_what_it_stands_under():
    text = "# Scope\nIntro.\nLeft out:\n- caching\n- Later:\n  - auth\n- logs\n\nThe end."
    headings = {cut.text: cut.heading for cut in sentences(text)}
    assert [headings[each] for each in ("Intro.", "caching", "auth", "The end.")] == [
        "Scope",
        "Left out:",
        "Later:",
        "Scope",
    ]


@pytest.mark.parametrize("seed", range(30))
def test_every_sentence_is_an_exact_and_bounded_piece(seed):
    pieces = ["word ", "End. ", "\n", "\r\n", "```\n", "`", "- ", "# ", "。", "字" * 90, "long " * 70, "> ", "|", ": "]
    text = "".join(random.Random(seed).choices(pieces, k=80))
    position = 0
    for cut in sentences(text):
        assert cut.text == text[cut.start : cut.end]
        assert position <= cut.start < cut.end <= cut.start + LONGEST
        position = cut.end


def test_blanking_keeps_offsets():
    text = "a `b` ~~c~~ <!-- d\ne --> `~~f~~`\n```\ng\n```"
    assert without_withdrawn(text).split() == ["a", "`b`", "`~~f~~`", "```", "g", "```"]
    assert without_code(text).split() == ["a", "~~c~~", "<!--", "d", "e", "-->"]
    assert len(without_code(text)) == len(without_withdrawn(text)) == len(text)
    assert code_spans("x\n```\nopen") == [(2, 10)]


def test_frontmatter():
    assert frontmatter("\ufeff---\r\na: 1\r\n---\r\nBody") == ("a: 1", 17)
    assert frontmatter("Body\n---\na: 1\n---\n") == ("", 0)


def test_terms_ignore_inflection_and_case_style():
    assert terms_of("the retryBudgets") == terms_of("RETRY_BUDGET") == ["retri", "budget"]
    assert terms_of("用pandas读取表") == ["用", "panda", "读取", "取表"]


@pytest.mark.timeout(20)
@pytest.mark.parametrize("piece", ["<!--", "~~a", "`", "a: ", "x" * 61 + "\n", ". ", "> ", "\n```"])
def test_hostile_text_is_read_in_time(piece):
    text = piece * (400_000 // len(piece))
    assert len(without_withdrawn(text)) == len(text)
    assert all(cut.text for cut in sentences(text))
