"""Each entry of required.txt is a statement, then summaries that keep it (+) and that do not (-)."""

from pathlib import Path

import pytest

from compactaudit.model import Kind
from compactaudit.names.matching import Reach
from compactaudit.statements.matching import Passages, Sentence, compare
from compactaudit.text.haystack import Haystack
from evaluation.invented import read_invented, summary_with

ENTRIES = [
    pytest.param(Sentence(entry.text, entry.kind), entry.keeps, id=entry.text[:40])
    for entry in read_invented(Path(__file__).parents[3] / "training" / "wordings" / "required.txt")
]


@pytest.mark.parametrize(("sentence", "keeps"), ENTRIES)
def test_a_summary_keeps_only_what_it_says(sentence, keeps):
    assert {each: not compare(sentence, Passages(summary_with(each))).survival.lost for each in keeps} == keeps
    assert compare(sentence, Passages(summary_with(sentence.text))).survival == "verbatim"
    assert compare(sentence, Passages(summary_with("Nothing else."))).survival == "dropped"


@pytest.mark.parametrize(("sentence", "keeps"), ENTRIES)
def test_a_note_that_says_less_does_not_hold_it(sentence, keeps):
    assert [each for each, kept in keeps.items() if not kept and sentence.find(Haystack(each), Reach.NOTES)] == []
    assert sentence.find(Haystack(f"# Notes\n\n- {sentence.text}\n"), Reach.NOTES)


def test_a_quote_is_found_across_a_wrapped_comment():
    comment = "x = 1\n// Never log tokens or\n// email addresses.\n"
    assert Sentence("Never log tokens or email addresses.", Kind.RULE).find(Haystack(comment), Reach.NEAR)


def test_a_negated_quote_is_no_quote():
    sentence = Sentence("Use the staging bucket.", Kind.RULE)
    assert compare(sentence, Passages("Do not use the staging bucket.")).survival == "weakened"


def test_an_error_needs_its_exact_words():
    error = Sentence("OperationalError: database table is locked", Kind.ERROR)
    assert compare(error, Passages("It failed with 'database table is locked'.")).survival == "reworded"
    assert compare(error, Passages("The database had a locked table.")).missing == ("the exact text",)


@pytest.mark.parametrize(
    "layout",
    [
        "Key points: the cart is cached; {}; refunds are not built yet; no emails were sent.",
        "The user explicitly stated during the session that {}.",
        '12. **Important constraint**: "{}"',
    ],
)
def test_the_layout_of_a_summary_changes_nothing(layout):
    rule = Sentence("Any SQL you write needs to be parameterised.", Kind.RULE)
    assert compare(rule, Passages(layout.format("all SQL queries must be parameterized"))).survival == "reworded"
    assert compare(rule, Passages(layout.format("SQL should ideally be parameterized"))).survival == "weakened"


def test_a_rule_is_found_deep_in_a_long_note():
    filler = "The cart service rounds each line of an order before it adds the tax.\n" * 300
    note = Haystack(f"{filler}\n- Tokens and emails must never be written to the logs.\n\n{filler}")
    match = Sentence("Never log tokens or email addresses.", Kind.RULE).find(note, Reach.NOTES)
    assert note.excerpt(match) == "- Tokens and emails must never be written to the logs."


@pytest.mark.parametrize(
    ("rule", "passage"),
    [
        ("Implement only what was requested", "**Initial Request**: User provided a migration plan to implement."),
        ("claude stop is not correct", "CLAUDE.md (documentation)"),
    ],
)
def test_words_that_a_long_summary_has_by_chance_keep_nothing(rule, passage):
    summary = "- The cart service rounds each line of an order.\n" * 100 + passage
    assert compare(Sentence(rule, Kind.RULE), Passages(summary)).survival.lost


def test_a_quote_with_its_typos_corrected_is_kept():
    rule = Sentence("You took a gaint step, I'd like some smaller steps", Kind.RULE)
    assert not compare(rule, Passages("You took a giant step, I'd like some smaller steps")).survival.lost


def test_a_copy_without_the_negation_keeps_nothing_in_any_script():
    assert compare(Sentence("不要修改数据库迁移文件。", Kind.RULE), Passages("修改了数据库迁移文件。")).survival.lost


def test_a_name_that_the_passage_has_is_not_called_missing():
    sentence = Sentence("Create the state file on sessionStart for resumed worktrees", Kind.RULE)
    found = compare(sentence, Passages("The state file is created on sessionStart."))
    assert found.survival == "weakened"
    assert set(found.missing) == {"“resumed”", "“worktrees”"}
