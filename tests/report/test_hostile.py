"""A hostile transcript, from the command line to every format."""

import pytest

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
    chat.records.append({"type": "custom-title", "customTitle": ATTACK, "sessionId": chat.session_id})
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
