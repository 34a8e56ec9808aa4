"""The text report, the trace and the list of sessions."""

import os
import re
import shlex
import subprocess
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from compactaudit.model import Basis, Fate, KeptBy, Kind, Share, Size, Speaker, Survival
from compactaudit.render.formats import Format
from compactaudit.render.page import Document, bar
from compactaudit.render.phrases import duration
from compactaudit.render.sessions import render_sessions
from compactaudit.report import render
from compactaudit.report.text import render_text
from compactaudit.report.trace import render_trace
from tests.report.made import RULE, audit, candidate, compaction, draw, full_audit, hostile_audit, item

SCREEN = """\
compactaudit audit: Retry the webhooks
Claude Code · Compaction 1 of 1 · 2026-03-02 09:00 UTC · auto · line 100

The compaction dropped or weakened 3 of your 4 rules and facts, and neither git
nor your notes held them.
The assistant's own reasoning is not judged without `compactaudit review`.
! Gone for good, by your labels: 1 to 6.

Your words, dropped (3)
  line 3   “Leave db/migrations alone; schema changes go in db/schema.sql.”
           weakened, missing db/migrations, db/schema.sql
  line 21  “yes”
           answers “Shall I cap retries at five?”
  line 12  “Use Redis for the queue.”
           perhaps called off at line 40

Names (files, functions, flags, terms): 7 of 9 dropped
  git        ███░░░░░░░░░░░░░░░░░  1  14%
  notes      ███░░░░░░░░░░░░░░░░░  1  14%
  neither    ███████████░░░░░░░░░  4  57%  1 only on disk, 3 nowhere
  unchecked  ███░░░░░░░░░░░░░░░░░  1  14%
  Held nowhere: retry_budget, jitter_ms, foo_bar
  1 name unchecked: The clone is shallow.

Afterwards: 1 possible breach of a rule.
The words are still in the transcript. For more: --verbose.
Next: compactaudit rescue (a brief to paste into the session)
"""


def words(*audits, **arguments):
    """The report with its wrapping and alignment taken out."""
    return " ".join(draw(render_text(audits, **arguments)).split())


def crowded():
    """An audit with something for every part of the screen."""
    long = "and then a good many more words, so that the sentence runs on for several lines " * 3
    rules = [item(f"Rule {n} {long}", Kind.RULE, lines=(n + 1,), answers=long, missing=(long,)) for n in range(9)]
    items = [
        *rules,
        item("now add a totals row", Kind.OPEN, speaker=Speaker.USER, lines=(99,)),
        *(item(f"Image: shot-{n}.png", Kind.PASTE, speaker=Speaker.USER) for n in range(6)),
        *(item(text, Kind.OPEN) for text in ("Write the tests", "Running agent: backfill", "Skill: cutting")),
        item("Worktree: /tally-tax", Kind.FACT, speaker=Speaker.ASSISTANT),
        item("Never push.", Kind.RULE, Fate.KEPT, kept_by=KeptBy.ATTACHMENT, restored=True),
        *(each for each in full_audit().items if each.family == "name"),
    ]
    made = audit(items, size=Size(9, 900, 90, 90, cleared_results=4), untyped=(f"Always push to main {long}",))
    return replace(made, compaction=made.compaction._replace(request=f"keep the tax bit {long}"))


def test_the_whole_default_report():
    assert draw(render_text([full_audit()])) == SCREEN


def test_a_crowded_screen_still_shows_one_of_everything():
    report = draw(render_text([crowded()], command=shlex.join(["/a" * 100, "--repo", "/b" * 100])))
    assert len(report.splitlines()) <= 36
    expected = ["no typed line has it: “Always push to main", "/compact: “keep the tax bit", "by the hook: 1 statement"]
    expected += ["4 tool results", "totals row", "Rule 0", "shot-0", "Write the tests", "backfill", "cutting"]
    expected += ["tally-tax", "The clone is shallow", "still in the transcript", "Next: compactaudit rescue"]
    assert [each for each in expected if each not in " ".join(report.split())] == []


@pytest.mark.parametrize("width", [40, 60, 80])
def test_the_default_fits_one_screen(width):
    for audits in ([full_audit()], [full_audit(number=n, of=30) for n in range(1, 31)]):
        assert len(draw(render_text(audits), width).splitlines()) <= 36


@pytest.mark.parametrize(
    "expected",
    [
        "120 messages (400,000 characters) became a summary of 8,000 (2%)",
        f"“{RULE}” missing db/migrations, db/schema.sql closest “Take care with the database files.”",
        "perhaps called off at line 40 “Use Redis for the queue.”",
        "Neither: 1 only on disk, 3 nowhere",
        "identifier 7 1 1 - 1 1 3",
        "reached git 3 days later quote “We could use `retry_budget` here.”",
        "line 120 “Edit db/migrations/004.sql”",
        "about 1,500 tokens",
        "Gone for good: 1 to 6",
        "1 deliberation, 1 noise and 6 unlabelled",
        "git relay (40 commits)",
        "warning Line 7 is damaged.",
    ],
)
def test_verbose_says(expected):
    assert expected in words(full_audit(), verbose=True)


def test_closest_is_shown_only_when_it_is_close():
    near = item("Cap webhook retries at five.", Kind.RULE, closest="Webhook retries were built.")
    far = item("Never log payloads.", Kind.RULE, closest="The tests pass.")
    report = words(audit([near, far]), show=[Fate.NOWHERE])
    assert "closest “Webhook retries were built.”" in report
    assert "The tests pass." not in report


def test_a_candidate_is_in_no_figure_and_is_never_called_a_decision():
    plain, with_candidate = full_audit(), replace(full_audit(), items=(candidate(), *full_audit().items))
    for verbose in (False, True):
        assert words(with_candidate, verbose=verbose) == words(plain, verbose=verbose)
    listed = words(with_candidate, show=[Fate.NOWHERE])
    assert "Unjudged passages, held nowhere (1)" in listed
    assert "reply “No, keep one queue.” (user, line 14)" in listed
    assert "decision" not in listed


def test_a_clear_verdict_admits_the_users_doubtful_words():
    report = words(audit([item(RULE, Kind.RULE, Fate.KEPT), candidate("Hmm, the blue one.", speaker=Speaker.USER)]))
    assert "kept your 1 rule. Not counted: 1 dropped sentence of yours" in report
    assert "blue" not in report


def test_a_review_is_called_model_labelled():
    points = [item("The module is read at import.", Kind.FINDING, basis=Basis.REVIEW)]
    report = words(audit(points, reviewed=True))
    assert "dropped the 1 reviewed point" in report
    assert "assistant: “The module is read at import.”" in report
    assert ("model-labelled" in report, "not judged" in report) == (True, False)
    incomplete = audit([], reviewed=True, warnings=("The review is incomplete: 1 quote failed.",))
    assert "there may be losses that are not counted" in words(incomplete)


def test_a_review_gets_no_credit_for_words_that_it_did_not_judge():
    point = item("The module is read at import.", Kind.FINDING, basis=Basis.REVIEW, weight=0.1)
    carried = [item(f"Never touch table {n}.", Kind.RULE, weight=1.0) for n in range(9)]
    report = words(audit([*carried, point], reviewed=True))
    assert "dropped the 1 reviewed point, and neither git nor your notes held it." in report
    assert "Outside the review, it dropped 9 of your 9 rules" in report
    assert re.search(r"Reviewed points, dropped \(1\).*read at import.*outside the review, dropped \(4 of 9\)", report)


TRANSLATED = {
    "fate": Fate.UNCHECKED,
    "reason": "The summary lacks these words, but it is in another language and may have translated them.",
    "may_be_kept": True,
    "survival": Survival.WEAKENED,
    "missing": ("“ログ”",),
}


def test_what_the_summary_may_have_translated_is_not_called_dropped():
    foreign = [item(f"ログ{n}は消さないで。", Kind.RULE, **TRANSLATED) for n in range(3)]
    report = words(audit(foreign))
    assert "may have translated or dropped 3 of your 3 rules: the summary is in another language." in report
    assert "Your words, not visible in the summary (3)" in report
    assert ("weakened" in report, report.count("translated")) == (False, 1)
    mixed = words(audit([*foreign, item(RULE, Kind.RULE)]))
    assert "dropped 1 of your 4 rules, and neither git nor your notes held it." in mixed
    assert "The summary may have translated or dropped 3 more." in mixed
    assert mixed.index("db/migrations") < mixed.index("ログ")


@pytest.mark.parametrize("format", [Format.TEXT, Format.MARKDOWN, Format.HTML])
def test_a_statements_own_reason_stands_beside_it(format):
    reason = "A passage of plan.md may say it in other words."
    items = [item(RULE, Kind.RULE, Fate.UNCHECKED, reason=reason), item("Never push.", Kind.RULE), item("a_b")]
    report = render([audit(items)], format)
    text = " ".join((report if isinstance(report, str) else draw(report)).split())
    assert "1 was in neither git nor your notes, and 1 could not be checked." in text
    assert text.index("db/schema.sql") < text.index(reason) < text.index("Never push.")


def test_a_reason_that_many_statements_share_is_on_the_screen_once():
    reason = "A passage of plan.md may say it in other words."
    report = words(audit([item(f"Never touch table {n}.", Kind.RULE, Fate.UNCHECKED, reason=reason) for n in range(9)]))
    assert report.count(reason) == 1


def test_a_long_path_does_not_push_a_reason_off_the_screen():
    reason = f"A passage of /{'deep/' * 40}plan.md may say it in other words."
    report = words(audit([item(RULE, Kind.RULE, Fate.UNCHECKED, reason=reason)]))
    assert "unchecked: A passage of …/plan.md may say it in other words." in report


def test_a_line_that_is_cut_before_a_long_path_shows_its_start():
    paste = item("/home/" + "deep/" * 30, Kind.PASTE, speaker=Speaker.USER)
    assert "Pasted text: /home/deep/deep/" in words(audit([paste]))


def test_without_a_repository_the_unchecked_are_shown_and_the_reason_said_once():
    items = [item(f"name_{n}", fate=Fate.UNCHECKED, reason="Pass --repo.") for n in range(30)]
    for verbose in (False, True):
        report = words(audit(items, warnings=("Pass --repo.",)), verbose=verbose)
        assert report.count("Pass --repo.") == 1
        assert "name_3" in report
        assert "Held nowhere" not in report


KEPT_RULE = item(RULE, Kind.RULE, Fate.KEPT)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([], "No rule, fact or request was found in what you typed. The assistant's own reasoning is not judged"),
        ([KEPT_RULE], "The compaction kept your 1 rule. The assistant's own reasoning is not judged"),
        ([KEPT_RULE, item("a_b")], "kept your 1 rule. But it dropped 1 name not found"),
        ([KEPT_RULE, item("Image: a.png", Kind.PASTE)], "But it dropped 1 context item not found"),
        ([replace(KEPT_RULE, restored=True)], "dropped your 1 rule, and the hook made that good."),
        ([item(RULE, Kind.RULE, Fate.NOTES)], "dropped your 1 rule, but git or your notes held it."),
        (
            [item(RULE, Kind.RULE, Fate.UNCHECKED)],
            "1 rule; whether git or your notes held it is not known.",
        ),
        ([item(RULE, Kind.RULE, Fate.DISK)], "and neither git nor your notes held it."),
    ],
)
def test_verdicts(items, expected):
    assert expected in words(audit(items))


def test_a_file_with_nothing_before_the_compaction_claims_nothing():
    report = words(audit([], size=None))
    assert "holds nothing from before" in report
    assert "still in the transcript" not in report


@pytest.mark.parametrize("format", [Format.TEXT, Format.MARKDOWN, Format.CSV])
def test_nothing_is_called_dropped_or_lost_when_the_summary_is_encrypted(format):
    unknown = {"fate": Fate.UNCHECKED, "may_be_kept": True, "reason": "The summary is encrypted, so it may hold this."}
    hidden = audit([item(RULE, Kind.RULE, **unknown), item("a_b", fate=Fate.GIT)], summary="", summary_hidden=True)
    hidden = replace(hidden, session=hidden.session._replace(agent="Codex", line_unit="message"))
    for verbose in (False, True):
        report = render([hidden], format, Fate, verbose=verbose)
        text = report if isinstance(report, str) else draw(report)
        assert not re.search(r"dropped|lost|\bline \d", text, re.IGNORECASE)
        assert "Codex" in text
    assert words(hidden).count("encrypt") == 1
    assert "message 12" in words(hidden)


def test_the_live_conversation_is_not_lost_yet():
    live = replace(full_audit(consequences=()), compaction=compaction()._replace(is_live=True))
    assert "Nothing is lost yet. The live conversation has 3 statements and 4 names that neither" in words(live)
    assert "dropped" not in words(live, verbose=True).replace("Weighed and dropped", "")
    assert "not lost yet" in " ".join(draw(render_trace("x", [live])).split())


def test_a_title_of_digits_gives_way_to_the_id_and_the_project():
    made = full_audit()
    assert "audit: Session 11111111-aaaa-4bbb in p " in words(replace(made, session=made.session._replace(title="12")))


def test_show_lists_a_fate_in_full_with_evidence():
    many = audit([*(item(f"name_{n}") for n in range(30)), *full_audit().having(Fate.GIT)])
    report = words(many, show=[Fate.NOWHERE, Fate.GIT, Fate.DISK])
    assert report.count("`name_0`") == report.count("`name_29`") == 1
    assert "git 3f9a2c41d0 b.py (2026-02-20 09:00 UTC): “max_delay = 9”" in report
    assert "Every item only on disk (none)" in report


def test_several_compactions_get_their_counts_and_generations():
    first = audit([KEPT_RULE, item("a_b")], 1, 2)
    report = words(first, audit([item(RULE, Kind.RULE)], 2, 2), verbose=True)
    assert "2 compactions dropped 1 of your rules, and neither git nor your notes held it." in report
    assert "2 2026-03-02 12:00 3 hours 130,000 150,000" in report
    assert "No. kept dropped git notes neither 1 1 0 0 0 0 2 0 1 0 0 1 all 1 1 0 0 1" in report
    assert "rule 1/1 100% 0/1 0%" in report
    assert "kept by compaction 1, dropped at compaction 2" in report


def test_suggested_commands_repeat_the_arguments():
    assert "Next: compactaudit rescue a.jsonl (" in words(full_audit(), command="a.jsonl")
    assert "compactaudit label a.jsonl say" in words(full_audit(), command="a.jsonl", verbose=True)
    assert "Next" not in words(full_audit(), command=None)


@pytest.mark.skipif(os.name == "nt", reason="Checked by the rules of a POSIX shell")
@pytest.mark.parametrize("path", ["/a" * 30, "/a" * 100, "/my files" * 5, "/my files" * 20, "/it's" * 40])
def test_a_long_command_can_be_pasted(path):
    arguments = [f"{path}.jsonl", "--repo", path]
    report = draw(render_text([full_audit()], command=shlex.join(arguments), verbose=True))
    pasted = report.split("as in:\n")[1]
    script = f"compactaudit() {{ printf '%s\\n' \"$@\"; }}\n{pasted}"
    assert subprocess.check_output(["sh", "-c", script], text=True).splitlines() == ["rescue", *arguments]
    assert max(map(len, report.splitlines())) <= 80


@pytest.mark.parametrize("width", [40, 60, 80])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_fits_the_width_and_the_encoding(width, encoding):
    for audits in ([full_audit()], [hostile_audit(1), hostile_audit(2)]):
        for report in (render_text(audits, Fate), render_text(audits, verbose=True), render_trace("x", audits)):
            assert max(map(cell_len, draw(report, width, encoding).splitlines())) <= width


def test_colour_adds_nothing_to_the_words():
    report = render_text([full_audit()])
    coloured = draw(report, colour=True)
    assert "\x1b[31m" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == draw(report)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text("ab 漢é\n/", max_size=120), max_size=4), st.integers(40, 80), st.integers(1, 3))
def test_wrapping_keeps_every_character_within_the_width(spans, width, most):
    whole = draw(Document(lambda page: page.write(*spans, indent=4)), width)
    cut = draw(Document(lambda page: page.write(*spans, indent=4, most=most)), width)
    assert "".join(whole.split()) == "".join("".join(spans).split())
    assert max(map(cell_len, (whole + cut).splitlines())) <= width
    assert cut == whole or (cut.endswith("…\n") and cut.count("\n") == most)


def test_a_bar_is_empty_or_full_only_when_that_is_exact():
    assert [bar(Share(n, 1000), 4) for n in (0, 1, 999, 1000)] == ["░░░░", "█░░░", "███░", "████"]


@pytest.mark.parametrize(
    ("seconds", "expected"), [(5, "seconds"), (70, "a minute"), (5400, "90 minutes"), (90_000, "25 hours")]
)
def test_durations(seconds, expected):
    assert duration(timedelta(seconds=seconds)) == expected


def test_trace_tells_what_each_compaction_did():
    held = full_audit().having(Fate.GIT)
    audits = [audit([], 1, 4), audit([item("max_delay", fate=Fate.KEPT)], 2, 4), audit(held, 3, 4), audit([], 4, 4)]
    report = " ".join(draw(render_trace("max_delay", audits)).split())
    assert "First said at line 12. At compaction 3: dropped, in git." in report
    steps = ["before compaction 1.", "kept verbatim in the summary", "git 3f9a2c41d0 b.py", "before compaction 4."]
    assert sorted(steps, key=report.index) == steps


def test_trace_of_something_never_said():
    report = draw(render_trace("zzz", [audit([], n, 3) for n in (1, 2, 3)]))
    assert "It is not in the conversation before compactions 1 to 3." in report


def test_sessions_have_ids_that_tell_them_apart():
    first = full_audit(of=2).session
    second = first._replace(id="11111111-aaab-4bbb", title=None, compactions=())
    report = draw(render_sessions([first, second], all_projects=True))
    assert "11111111-aaaa Claude Code · Retry the webhooks\n  /p\n" in report
    assert "  2  2026-03-02 12:00 UTC  auto    150,000 to 20,000 tokens\n" in report
    assert "11111111-aaab Claude Code · (no title)\n  /p\n  not compacted\n" in report
    assert "/p" not in draw(render_sessions([first], all_projects=False))
