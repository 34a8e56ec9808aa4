"""Any value of any record may be of the wrong type."""

import copy
import random
from contextlib import suppress

import pytest

from compactaudit.agents.sessions import blocks_by_line, describe, open_transcript
from compactaudit.errors import TranscriptError

WRONG = [None, 7, True, "", "x", [], [[]], [None], {}, {"a": {}}]


def fill(chat):
    chat.user([{"type": "image"}, {"type": "text", "text": "Match it."}], origin={"kind": "human"})
    chat.queue("enqueue", "Later.")
    chat.assistant([{"type": "thinking", "thinking": "Hm.", "signature": "AAAA"}])
    chat.records[-1]["message"]["usage"] = {"iterations": [{"type": "message", "input_tokens": 1}]}
    extras = {"answers": {"Which?": "A"}, "annotations": {"Which?": {"notes": "n"}}, "backgroundTaskId": "b1"}
    arguments = {"questions": [{"question": "Which?", "options": [{"label": "A"}]}], "command": "git worktree add a"}
    arguments |= {"plan": "# Plan", "skill": "a", "task_id": "b1", "prompt": "Go.", "file_path": "/work/a/b.py"}
    for tool in ("AskUserQuestion", "ExitPlanMode", "Bash", "Skill", "EnterWorktree", "CronCreate", "Edit"):
        chat.tool(tool, arguments, "Launching skill", toolUseResult=extras)
    chat.compact(preservedMessages={"anchorUuid": "S", "uuids": [chat.parent]}, trigger="manual", userContext="Keep.")
    chat.attach("invoked_skills", skills=[{"name": "a", "content": "b"}])
    chat.attach("instructions", files=[{"path": "/work/CLAUDE.md", "type": "AutoMem", "content": "b"}])
    chat.attach("environment", snapshot={"isWorktree": True, "workingDirectory": "/work/a"})
    chat.attach("task_status", taskId="b1", status="completed")
    chat.attach("queued_command", prompt=[{"type": "text", "text": "Mine."}])


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_wrong_types_give_a_result_or_a_clear_error(today, tmp_path, seed):
    fill(today)
    whole, chance = today.records, random.Random(seed)
    n_read = 0
    for _ in range(40):
        today.records = copy.deepcopy(whole)
        for holder, key in chance.sample([slot for record in today.records for slot in slots(record)], 20):
            holder[key] = chance.choice(WRONG)
        path = today.save(tmp_path / "s.jsonl")
        with suppress(TranscriptError):
            transcript = open_transcript(path)
            n_read += len(list(transcript.sides()))
            assert all(isinstance(block.text, str) for block in transcript.live().before)
            describe(path)
            list(blocks_by_line(path))
    assert n_read > 20


NEWER = [
    {"message": {"role": "user", "parts": [{"text": "Never round."}]}},
    {"message": {"role": "user", "content": [{"type": "prose", "body": "Never round."}]}},
    {"type": "prompt"},
]


@pytest.mark.parametrize("change", NEWER)
def test_prompts_in_an_unknown_form_are_never_an_all_clear(today, tmp_path, change):
    today.user("Never round.")
    today.records[-1] |= change
    today.assistant("Understood.")
    today.user("Go on.")
    today.compact()
    transcript = open_transcript(today.save(tmp_path / "s.jsonl"))
    list(transcript.sides())
    assert ["does not know" in warning for warning in transcript.warnings] == [True]
    for record in today.records[:-2]:
        record |= change if record["type"] == "user" else {}
    with pytest.raises(TranscriptError, match="Claude Code in a format that compactaudit does not know"):
        list(open_transcript(today.save(tmp_path / "s.jsonl")).sides())
