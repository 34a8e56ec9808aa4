"""A hostile transcript, from the command line to every format."""

import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from compactaudit.labelling.store import store_path
from tests.builders import Chat, Repo

KEY = "sk-ant-api03-" + "Zq7x" * 10
ATTACK = f"<script>alert(1)</script> [/bold] \x1b]0;owned\x07 \x1b[2J \u202e =cmd() {KEY}"


@pytest.fixture
def transcript(tmp_path):
    repo = Repo(tmp_path / "project")
    repo.commit({"held.py": f"held_in_git = 1  # {ATTACK}\n"})
    chat = Chat(repo.path)
    chat.user(f"Never touch `legacy_table`, even for {ATTACK}")
    chat.assistant(f"=cmd() We could use `lost_name` or `held_in_git` with {ATTACK}")
    chat.compact(f"We talked about {ATTACK}")
    chat.user(f"Now look at `second_name` {ATTACK}")
    chat.compact(f"We talked about {ATTACK}")
    chat.records.append(
        {"type": "custom-title", "customTitle": f"{KEY} [/bold] {ATTACK}", "sessionId": chat.session_id}
    )
    return chat.save(tmp_path / "chat.jsonl")


def assert_safe(result):
    assert result.code == 0, result.err
    assert not any(each in result.out + result.err for each in ("Zq7xZq7x", "\x1b", "\x07", "\u202e", "\\u001b"))
    assert "masked" in result.out


@pytest.mark.parametrize("which", ["1", "all"])
@pytest.mark.parametrize("format", ["text", "markdown", "csv", "json", "html"])
def test_every_format_masks_secrets_and_control_codes(run, transcript, format, which):
    result = run("audit", transcript, "--compaction", which, "--format", format)
    assert_safe(result)
    assert "lost_name" in result.out
    if format in ("markdown", "html"):
        assert "<script>alert" not in result.out
    else:
        assert "[/bold]" in result.out


def test_trace_masks_its_evidence(run, transcript):
    result = run("trace", "held_in_git", transcript)
    assert_safe(result)
    assert "held.py" in result.out


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "json", "html"])
def test_a_survey_is_inert_with_quotes_and_a_hostile_project(run, transcript, format):
    chat = Chat(f"/gone/=<script>alert(1) [bold] \x1b[2J {KEY}")
    chat.user("Look at `third_name`.")
    chat.compact(trigger="=<script>alert\x1b")
    chat.records = [record | {"version": "=<script>alert\x07"} for record in chat.records]
    result = run("survey", transcript, chat.save(transcript.with_name("b.jsonl")), "--quotes", "--format", format)
    assert_safe(result)
    if format in ("markdown", "html"):
        assert "<script>alert" not in result.out
    if format == "csv":
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(result.out)) for cell in row)


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_replay_masks_its_rows_and_its_pruned_text(run, transcript, tmp_path, format):
    pruned = tmp_path / "pruned.txt"
    result = run("replay", transcript, "--compaction", "all", "--rows", "--format", format, "--write", pruned)
    assert_safe(result)
    assert_safe(result._replace(out=pruned.read_text(encoding="utf-8")))
    assert "[/bold]" in result.out


def test_labels_the_brief_notes_and_lint_are_inert(run, transcript, tmp_path):
    which, sheet, notes = (transcript, "--compaction", "1"), tmp_path / "sheet.csv", tmp_path / "notes"
    items = json.loads(run("audit", *which, "--format", "json").out)["audits"][0]["items"]
    rows = "".join(f"{item['id']},deliberation,={ATTACK}\n" for item in items if item["fate"] == "nowhere")
    sheet.write_text(f"id,label,comment\n{rows}", encoding="utf-8")
    assert run("label", *which, "--import", sheet).code == 0
    assert b"Zq7xZq7x" not in store_path().read_bytes()
    assert_safe(exported := run("label", "--export", "-"))
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(exported.out)) for cell in row)

    brief, written = run("rescue", *which), run("rescue", *which, "--to", notes)
    texts = [path.read_text(encoding="utf-8") for path in notes.glob("memory/*.md")]
    assert len(texts) == rows.count("\n") > 0
    for text in (brief.out, *texts):
        assert_safe(written._replace(out=text + written.out))
        assert "<script>" not in MarkdownIt().render(text)
    assert run("lint", notes).code == 0

    (notes / "decision_odd.md").write_text(f'Decision: "{KEY} \x1b[2J" (session:chat#L1) file:\x07{KEY}', "utf-8")
    linted = run("lint", notes)
    assert linted.code == 1
    assert_safe(linted._replace(code=0))
