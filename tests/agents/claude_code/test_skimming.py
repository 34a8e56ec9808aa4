import random

import pytest

from compactaudit.agents.claude_code.reader import ClaudeCodeTranscript
from compactaudit.agents.lines import Lines
from tests.builders import Chat

REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse jj."


def spoken(path, prose_only):
    transcript = ClaudeCodeTranscript(Lines(path, prose_only=prose_only))
    stretches = [*transcript.sides(), transcript.live()]
    return {(block.line, block.text) for sides in stretches for block in sides.before if block.is_spoken}


def refuse_one_of_two(chat):
    calls = {}
    for call in (f"a{len(chat.records)}", f"b{len(chat.records)}"):
        calls[call] = chat.assistant([{"type": "tool_use", "id": call, "name": "Bash", "input": {}}], f"m{call[1:]}")
    for (call, uuid), result in zip(calls.items(), (REFUSAL, "Cancelled"), strict=True):
        chat.user([{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": True}], parentUuid=uuid)


@pytest.mark.parametrize("seed", range(20))
def test_skimming_changes_nothing_that_was_said(tmp_path, seed):
    rng = random.Random(seed)
    chat = Chat(tmp_path)
    chat.user("Start.")
    turns = []
    steps = [
        lambda: chat.bash("ls", "a.py"),
        lambda: chat.assistant("A remark."),
        lambda: chat.assistant([{"type": "thinking", "thinking": "Hm."}]),
        lambda: chat.add("progress"),
        lambda: chat.add("attachment", attachment={"type": "queued_command", "prompt": "Also this."}),
        lambda: refuse_one_of_two(chat),
    ]
    for turn in range(12):
        turns.append(chat.parent)
        if rng.random() < 0.25:
            chat.parent = rng.choice(turns)
        chat.user(f"Turn {turn}.")
        for step in rng.choices(steps, k=4):
            step()
        chat.assistant("Done.")
        if rng.random() < 0.2:
            chat.compact()
            turns.clear()
    path = chat.save(tmp_path / "chat.jsonl")
    assert spoken(path, prose_only=True) == spoken(path, prose_only=False)
