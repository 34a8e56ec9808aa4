"""The commands that every user meets first: audit, list, trace and demo."""

import json
import re
from pathlib import Path

import pytest

import compactaudit
from compactaudit.agents.claude_code.locate import encoded
from compactaudit.cli import COMMANDS

ROOT = Path(__file__).parents[2]
RULE = "Never deploy the billing service without my approval."


@pytest.fixture
def filed(scene, home, monkeypatch):
    """A session with two compactions where Claude Code would keep it, and its project as the current folder."""
    scene.repo.commit({"a.py": "retry_budget = 3"})
    scene.chat.user(RULE)
    scene.say("retry_budget", "never_written")
    scene.chat.compact(f"We may add retry_budget and never_written. The user said: {RULE}")
    scene.chat.user("Go on.")
    scene.chat.compact("Nothing much.")
    monkeypatch.chdir(scene.repo.path)
    return scene.chat.save(home / ".claude" / "projects" / encoded(scene.repo.path) / "5e55-10b1.jsonl")


def items(result):
    return {item["text"]: item for item in json.loads(result.out)["audits"][-1]["items"]}


def test_audit_needs_no_arguments_and_fits_80_columns(filed, run):
    result = run("audit")
    assert (result.code, result.err) == (0, "")
    assert "Compaction 2 of 2" in result.out
    assert RULE in result.out
    assert max(map(len, result.out.splitlines())) <= 80


def test_a_file_an_id_and_a_prefix_name_the_same_session(filed, run):
    (output,) = {run("audit", name, "--format", "json").out for name in (filed, "5e55-10b1", "5e5")}
    assert json.loads(output)["audits"][0]["tally"]["name"] == {
        "total": 2,
        "kept": 0,
        "git": 1,
        "notes": 0,
        "disk": 0,
        "unchecked": 0,
        "nowhere": 1,
    }


@pytest.mark.parametrize(("which", "numbers"), [("1", [1]), ("last", [2]), ("all", [1, 2])])
def test_compactions_count_from_one(filed, run, which, numbers):
    audits = json.loads(run("audit", "--compaction", which, "--format", "json").out)["audits"]
    assert [audit["compaction"]["number"] for audit in audits] == numbers


@pytest.mark.parametrize("saved", [b"Has never_written.\n", b"\xef\xbb\xbfnever_written\r\n"])
def test_a_summary_file_stands_in_for_the_stored_one(filed, run, scene, saved):
    result = run("audit", "--summary", scene.note("summary.txt", saved), "--format", "json")
    assert items(result)["never_written"]["fate"] == "kept"


def test_a_summary_file_is_held_against_a_whole_uncompacted_conversation(scene, run):
    scene.say("retry_budget", "never_written")
    transcript = scene.chat.save(scene.folder / "short.jsonl")
    result = run("audit", transcript, "--summary", scene.note("summary.txt", "retry_budget"), "--format", "json")
    names = {text: item["fate"] for text, item in items(result).items() if item["family"] == "name"}
    assert names == {"retry_budget": "kept", "never_written": "nowhere"}


def test_fail_on_trips_until_the_item_is_labelled_harmless(filed, run):
    assert [run("audit", "--fail-on", kind).code for kind in ("identifier", "rule", "path")] == [1, 1, 0]
    lost = items(run("audit", "--format", "json"))["never_written"]["id"]
    for label, code in (("deliberation", 1), ("noise", 0)):
        assert run("label", "--set", f"{lost}={label}").code == 0
        assert run("audit", "--fail-on", "identifier").code == code


def test_list_shows_each_compaction(filed, run):
    out = run("list").out
    assert [part for part in ("5e55", "Never deploy", "2026-03-02", "auto", "150") if part not in out] == []


@pytest.mark.parametrize(
    "text", ["never_written", "neverWritten", RULE, "never deploy the biling service without", "never deploy the"]
)
def test_trace_follows_a_name_or_a_sentence_through_each_compaction(filed, text):
    first, second = (audit.items[0] for audit in compactaudit.trace_session(text))
    assert (first.fate, second.fate) == ("kept", "nowhere")
    assert first.lines == ((2,) if " " in text else (3,))


def test_trace_takes_an_id_and_finds_what_no_extractor_took(filed, scene, run):
    assert "a.py" in run("trace", items(run("audit", "--format", "json"))["retry_budget"]["id"]).out
    assert [len(audit.items) for audit in compactaudit.trace_session("Go on")] == [0, 1]
    assert not any(audit.items for audit in compactaudit.trace_session("never_said"))


def test_trace_works_before_any_compaction(scene, run):
    scene.say("never_written")
    result = run("trace", "neverWritten", scene.chat.save(scene.folder / "short.jsonl"))
    assert (result.code, "line 2" in result.out, "at risk" in result.out) == (0, True, True)


def test_the_library_gives_what_the_command_prints(filed, run):
    (session,) = compactaudit.list_sessions()
    (audit,) = compactaudit.audit_session(session.path, compactaudit.Options(compaction=2))
    printed = items(run("audit", "--format", "json"))
    assert {item.text: item.fate for item in audit.items} == {text: item["fate"] for text, item in printed.items()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jsonl"], "No such file"),
        (["a.py"], "is not a session of Claude Code"),
        (["."], "is a folder"),
        (["beef"], "No file or session id"),
        (["--compaction", "3"], "no compaction 3"),
        (["--compaction", "0"], "a number from 1"),
        (["--repo", "missing"], "--repo missing"),
        (["--repo", ".."], "not in a git repository"),
        (["--notes", "missing"], "--notes missing"),
        (["--summary", "missing.txt"], "--summary missing.txt"),
        (["--output", "missing/report.json"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(filed, run, arguments, cause):
    code, out, err = run("audit", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_more_tool_output_than_any_context_holds_is_refused_only_by_the_wider_scope(scene, run):
    scene.chat.bash("cat huge.log", "word " * 3_300_000)
    code, _, err = run("audit", scene.save(), "--scope", "all")
    assert (code, "at most 16,000,000 characters" in err) == (2, True)
    assert run("audit", scene.save()).code == 0


def test_a_session_with_no_compaction_is_named_as_such(scene, run):
    code, _, err = run("audit", scene.chat.save(scene.folder / "short.jsonl"))
    assert (code, "has no compaction" in err) == (2, True)


@pytest.mark.parametrize("command", ["audit", "demo"])
def test_a_missing_git_is_named(filed, run, monkeypatch, command):
    monkeypatch.setenv("PATH", "")
    assert run(command)[::2] == (2, "error: git is not installed, or not on the PATH. Install it and try again.\n")


def test_the_transcript_is_never_written_over(filed, run):
    before = filed.read_bytes()
    assert run("audit", "--format", "json", "--output", filed).code == 2
    assert filed.read_bytes() == before


def test_the_demo_shows_every_fate(run):
    audits = json.loads(run("demo", "--compaction", "all", "--format", "json").out)["audits"]
    assert len(audits) == 3
    assert {item["fate"] for item in audits[-1]["items"]} == set(compactaudit.Fate)


def test_the_version_is_the_changelogs_newest(run):
    assert run("--version").out == f"compactaudit {compactaudit.__version__}\n"
    assert re.findall(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[0] == compactaudit.__version__


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example_and_each_option_is_documented(run, command):
    shown = run(command, "--help").out
    assert f"Example: compactaudit {command}" in shown
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    options = set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", shown)) - {"--help"}
    assert [word for word in (f"compactaudit {command}", *options) if word not in manual] == []
