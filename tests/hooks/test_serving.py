"""Whatever it is given, the hook exits with 0 and prints an answer or nothing."""

import json
import os
import random
import subprocess

import pytest

from compactaudit.hooks import log
from compactaudit.hooks.events import EventName
from compactaudit.hooks.state import state_folder
from tests.hooks.session import HOOK, RULE, Answer, run_hook


@pytest.mark.parametrize(
    "data",
    [b"", b"null", b"[1]", b"{", b"\xff\xfe\x00", b"[" * 100_000, b'{"hook_event_name": "PreCompact"}'],
    ids=lambda data: repr(data[:12]),
)
def test_bad_input_is_only_logged(answer, data):
    assert answer(data) == ""
    assert [entry.outcome for entry in log.entries()] == ["failed"]


def test_input_past_the_limit_is_refused(answer):
    assert answer(b" " * (33 << 20)) == ""
    assert "over 32 MiB" in log.entries()[0].message


def test_an_unknown_event_is_left_alone(session):
    assert session.answer(session.event("PostToolUse")) == ""
    assert log.entries() == []


def test_no_value_of_any_field_does_harm(session, home):
    chance = random.Random(13)
    values = [None, 7, [], {}, "", "../../escaped", "\0", "\ud800", "*", "x" * 5000, str(home), "compact", "auto"]
    keys = ["session_id", "transcript_path", "agent_id", "agent_type", "agent_transcript_path", "trigger"]
    for _ in range(300):
        name = chance.choice([name for name in EventName if name is not EventName.CHECK])
        fields = {key: chance.choice(values) for key in chance.sample([*keys, "last_assistant_message"], 3)}
        answer = Answer.read(session.answer(session.event(name, source="compact", **fields)))
        assert answer.event in ("", name)
        assert not answer.notice or name in (EventName.SESSION_START, EventName.PROMPT)
    written = {file.parent for file in home.rglob("*") if file.is_file()}
    assert written <= {session.path.parent, state_folder(), log.log_file().parent}


def test_a_missing_transcript_is_logged(session):
    event = session.event("SessionStart", source="compact")
    session.path.unlink()
    assert session.answer(event) == ""
    assert "There is no transcript" in log.entries()[0].message


@pytest.mark.parametrize("arguments", [["--nonsense"], ["extra", "--help"]])
def test_arguments_change_nothing(session, arguments):
    done = run_hook(session.event("SessionStart", source="compact"), *arguments)
    assert (done.returncode, done.stderr) == (0, b"")
    assert RULE in Answer.read(done.stdout).context


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-", "| true"])
def test_a_closed_stream_is_no_error(session, redirection):
    command = ["bash", "-o", "pipefail", "-c", f'"$@" {redirection}', "bash", *HOOK]
    done = subprocess.run(command, input=session.event("SessionStart", source="compact"), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_answer_is_whole_in_any_encoding(session, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    session.says("不要删除日志文件，因为审计需要它们。")
    output = run_hook(session.event("SessionStart", source="compact")).stdout
    assert "不要删除日志文件" in Answer.read(output.decode("ascii")).context


def test_of_hooks_that_run_together_one_answers(session, tmp_path):
    session.begin()
    (tmp_path / "event").write_bytes(session.event("SessionStart", source="compact"))
    processes = []
    for _ in range(3):
        with (tmp_path / "event").open("rb") as event:
            processes.append(subprocess.Popen(HOOK, stdin=event, stdout=subprocess.PIPE))
    outputs = [process.communicate()[0] for process in processes]
    assert [RULE in json.dumps(json.loads(output)) for output in outputs if output] == [True]


@pytest.mark.parametrize("begun", [False, True])
def test_a_prompt_with_nothing_to_do_loads_little_and_writes_nothing(session, home, monkeypatch, begun):
    if begun:
        session.begin()
    event = session.event("UserPromptSubmit")
    before = sorted(home.rglob("*"))
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run_hook(event)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "compactaudit.hooks.serving" in imported
    assert not imported & {"typer", "rich", "orjson", "sqlite3", "compactaudit.model", "compactaudit.text.masking"}
    assert (done.stdout, sorted(home.rglob("*"))) == (b"", before)
