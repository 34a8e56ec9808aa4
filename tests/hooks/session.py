"""A session of Claude Code's, as the hooks see it."""

import json
import subprocess
import sys
from typing import NamedTuple

from tests.builders import Chat

RULE = "Never use pandas in this project, because the deploy target has no numpy."
OTHER_RULE = "Always write amounts as integer cents."
HOOK = [sys.executable, "-m", "compactaudit", "hook"]


def tagged(summary):
    return f"<summary>\n{summary}\n</summary>"


class Answer(NamedTuple):
    notice: str = ""
    context: str = ""
    event: str = ""

    @classmethod
    def read(cls, output):
        fields = json.loads(output or "{}")
        specific = fields.get("hookSpecificOutput", {})
        context, event = specific.get("additionalContext", ""), specific.get("hookEventName", "")
        return cls(fields.get("systemMessage", ""), context, event)


SILENCE = Answer()


def run_hook(data, *arguments):
    return subprocess.run([*HOOK, *arguments], input=data, capture_output=True)


class Session:
    """`answer` takes a hook's input, and returns its output."""

    def __init__(self, folder, answer, name="11111111-aaaa-4bbb-8ccc-000000000001"):
        self.chat = Chat(folder, name)
        self.path = folder / "projects" / "project" / f"{name}.jsonl"
        self.answer = answer

    def says(self, *rules):
        for rule in rules:
            self.chat.user(rule)
            self.chat.assistant("Noted.")
        return self

    def event(self, name, **fields):
        self.chat.save(self.path)
        common = {"session_id": self.chat.session_id, "transcript_path": str(self.path), "hook_event_name": name}
        return json.dumps(common | fields).encode()

    def fire(self, name, **fields):
        return Answer.read(self.answer(self.event(name, **fields)))

    def begin(self, trigger="auto", **fields):
        assert self.fire("PreCompact", trigger=trigger, **fields) == SILENCE

    def summarise(self, message, **fields):
        fields = {"agent_id": "a1", "agent_type": "", "agent_transcript_path": "missing.jsonl"} | fields
        assert self.fire("SubagentStop", last_assistant_message=message, **fields) == SILENCE

    def end(self, **fields):
        return self.fire("SessionStart", source="compact", **fields)

    def prompt(self):
        return self.fire("UserPromptSubmit", prompt="Go on.")

    def compact(self, summary="We talked.", trigger="auto"):
        """Fire a whole compaction's events in their order. The boundary is written last."""
        self.begin(trigger)
        self.summarise(tagged(summary))
        answer = self.end()
        assert self.fire("PostCompact", trigger=trigger, compact_summary=tagged(summary)) == SILENCE
        self.chat.compact(summary)
        return answer
