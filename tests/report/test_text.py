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

from compactaudit.model import Fate, Kind, Label, Share, Size
from compactaudit.render.page import Document, bar
from compactaudit.render.phrases import duration
from compactaudit.render.sessions import render_sessions
from compactaudit.report.text import render_text
from compactaudit.report.trace import render_trace
from tests.report.made import RULE, audit, draw, full_audit, hostile_audit, item


def words(*audits, **arguments):
    """The report with its wrapping and alignment taken out."""
    return " ".join(draw(render_text(audits, **arguments)).split())


def test_leads_with_the_answer_and_then_the_lost_statements():
    lines = draw(render_text([full_audit()])).splitlines()
    assert lines[3:5] == [
        "The compaction dropped 3 of 4 statements and 7 of 9 names.",
        "Found nowhere in git, the notes or the files: 3 statements and 3 names.",
    ]
    assert lines.index("Lost statements (3)") < lines.index("Statements") < lines.index("Names")


@pytest.mark.parametrize(
    "expected",
    [
        "120 messages (400,000 characters) became a summary of 8,000 (2%)",
        f"“{RULE}” missing db/migrations, db/schema.sql now reads “Take care with the database files.”",
        "“yes” answers “Shall I cap retries at five?”",
        "“Use Redis for the queue.” superseded at line 40",
        "4 of 7 57% 1 only on disk, 3 nowhere",
        "identifier 7 1 1 - 1 1 3",
        "“We could use `retry_budget` here.” reached git 3 days later",
        "line 120 “Edit db/migrations/004.sql”",
        "about 1,500 tokens",
        "Gone for good: 1 to 6",
        "1 deliberation, 1 noise and 6 unlabelled",
        "git relay (40 commits)",
        "warning Line 7 is damaged.",
    ],
)
def test_says(expected):
    assert expected in words(full_audit())


def test_an_unrelated_passage_is_left_to_the_full_list():
    near = item("Cap webhook retries at five.", Kind.RULE, closest="Webhook retries were built.")
    far = item("Never log payloads.", Kind.RULE, closest="The tests pass.")
    assert "closest “Webhook retries were built.”" in words(audit([near, far]))
    assert "The tests pass." not in words(audit([near, far]))
    assert "The tests pass." in words(audit([near, far]), show=[Fate.NOWHERE])


@pytest.mark.parametrize("before", [0, 10, 14, 40])
def test_a_long_quote_is_cut_around_the_name(before):
    quote = "word " * before + "`retry_budget` " + "more " * 30
    assert "`retry_budget` more" in words(audit([item("retry_budget", quote=quote)]))


def test_settled_losses_come_last():
    report = words(full_audit())
    assert report.index("“yes”") < report.index("Use Redis")
    assert report.index("old_hook") < report.index("foo_bar")


def test_without_a_repository_the_unchecked_are_shown_and_the_reason_said_once():
    items = [item(f"name_{n}", fate=Fate.UNCHECKED, reason="Pass --repo.") for n in range(30)]
    report = words(audit(items, warnings=("Pass --repo.",)))
    assert "Could not be checked, and may be gone: 30 names." in report
    assert "Found nowhere" not in report
    assert report.count("Pass --repo.") == 1
    assert "(top 8 of 30)" in report
    assert "`name_7`" in report
    assert "Also: name_8, name_9," in report
    assert "name_16" not in report
    assert "--show unchecked" in report


def test_minor_items_are_counted_and_do_not_pad_the_top():
    statements = [item(f"Doubtful choice {n}.", Kind.DECISION, weight=0.2) for n in range(3)]
    names = [item(f"3f2a9c{n}", Kind.COMMIT, weight=0.1) for n in range(8)]
    report = words(audit([item(RULE, Kind.RULE), *statements, *names]))
    assert "Found nowhere in git, the notes or the files: 4 statements and 8 names." in report
    assert f"“{RULE}” Not shown: 3 doubtful or minor." in report
    assert "All minor: 3f2a9c0, 3f2a9c1, 3f2a9c2" in report
    assert "Doubtful choice 0." in words(audit(statements[:1]))


@pytest.mark.parametrize(
    ("given_audit", "expected"),
    [
        (audit([], size=None), "holds nothing from before"),
        (audit([]), "No names or statements were found"),
        (audit([item("a_b", fate=Fate.KEPT)]), "Everything found was kept: 1 name."),
        (audit([item("a_b", fate=Fate.GIT)]), "Git or the notes held them all."),
        (audit([item("a_b", fate=Fate.DISK)]), "Held only by a file on disk: 1 name."),
        (audit([item("a_b")], size=Size(9, 900, 0, 300)), "were cut to 300, with no summary"),
        (audit([item("a_b", label=Label.INSTRUCTION)]), "Gone for good: 1 Of"),
    ],
)
def test_answers(given_audit, expected):
    assert expected in words(given_audit)


def test_show_lists_a_fate_in_full_with_evidence():
    many = audit([*(item(f"name_{n}") for n in range(30)), *full_audit().having(Fate.GIT)])
    report = words(many, show=[Fate.NOWHERE, Fate.GIT, Fate.DISK])
    assert report.count("`name_0`") == report.count("`name_29`") == 1
    assert "git 3f9a2c41d0 b.py (2026-02-20 09:00 UTC): “max_delay = 9”" in report
    assert "Every item only on disk (none)" in report


def test_several_compactions_get_the_generations_and_an_account_each():
    rule = item(RULE, Kind.RULE)
    first = audit([replace(rule, fate=Fate.KEPT, survival=item("", fate=Fate.KEPT).survival), item("a_b")], 1, 2)
    report = words(first, audit([rule], 2, 2))
    assert "In all, 2 compactions dropped 1 of 2 statements and 1 of 1 name." in report
    assert "2 2026-03-02 12:00 3 hours 130,000 150,000 1 of 1 1" in report
    assert "rule 1/1 100% 0/1 0%" in report
    assert "kept by compaction 1, dropped by compaction 2" in report
    assert "names 1 of 1 (100%) dropped: 1 nowhere" in report


def test_suggested_commands_repeat_the_arguments():
    assert "compactaudit label a.jsonl say" in words(full_audit(), command="a.jsonl")
    assert "compactaudit" not in words(full_audit(), command=None)


@pytest.mark.skipif(os.name == "nt", reason="Checked by the rules of a POSIX shell")
@pytest.mark.parametrize("path", ["/a" * 30, "/a" * 100, "/my files" * 5, "/my files" * 20, "/it's" * 40])
def test_a_long_command_can_be_pasted(path):
    arguments = [f"{path}.jsonl", "--repo", path]
    report = draw(render_text([full_audit()], command=shlex.join(arguments)))
    pasted = report.split("as in:\n")[1]
    script = f"compactaudit() {{ printf '%s\\n' \"$@\"; }}\n{pasted}"
    assert subprocess.check_output(["sh", "-c", script], text=True).splitlines() == ["rescue", *arguments]
    assert max(map(len, report.splitlines())) <= 80


@pytest.mark.parametrize("width", [40, 60, 80])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_fits_the_width_and_the_encoding(width, encoding):
    for audits in ([full_audit()], [hostile_audit(1), hostile_audit(2)]):
        for report in (render_text(audits, Fate), render_trace("x", audits)):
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
    assert "11111111-aaaa Retry the webhooks\n  /p\n" in report
    assert "  2  2026-03-02 12:00 UTC  auto    150,000 to 20,000 tokens\n" in report
    assert "11111111-aaab (no title)\n  /p\n  not compacted\n" in report
    assert "/p" not in draw(render_sessions([first], all_projects=False))
