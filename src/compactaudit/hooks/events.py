"""What Claude Code sends to a hook, and what a hook sends back."""

import json
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class EventName(StrEnum):
    """The events that are answered, in the order in which a compaction fires them."""

    PRE_COMPACT = "PreCompact"
    SUBAGENT_STOP = "SubagentStop"
    SESSION_START = "SessionStart"
    POST_COMPACT = "PostCompact"
    PROMPT = "UserPromptSubmit"
    SESSION_END = "SessionEnd"
    CHECK = "CompactauditCheck"
    """Ours: `install` sends it to see that the installed command runs."""


class Event(NamedTuple):
    """One call of a hook. A text that was not sent is empty."""

    name: EventName
    session: str
    transcript: Path
    """The main conversation's, even in a subagent's event."""
    agent_id: str
    """Set in a subagent's events. Release 2.1.252 leaves it out of those of a compaction."""
    agent_type: str
    """The subagent's type, or else the agent that the session was started as with `--agent`."""
    agent_transcript: str
    source: str
    """Why a session starts: `compact` after a compaction."""
    trigger: str
    """`manual` or `auto`."""
    last_message: str


def parse_event(data: bytes) -> Event | None:
    """The event in a hook's input, or `None` for one that is not ours to answer. Raises `ValueError` on bad input."""
    fields = json.loads(data.decode("utf-8-sig", errors="replace"))
    if not isinstance(fields, dict):
        raise ValueError("the input is not a JSON object")
    texts = {key: value for key, value in fields.items() if isinstance(value, str)}
    if texts.get("hook_event_name") not in list(EventName):
        return None
    name = EventName(texts["hook_event_name"])
    if name is not EventName.CHECK and not texts.get("transcript_path"):
        raise ValueError(f"the {name} event names no transcript")
    return Event(
        name=name,
        session=texts.get("session_id", ""),
        transcript=Path(texts.get("transcript_path", "")).expanduser(),
        agent_id=texts.get("agent_id", ""),
        agent_type=texts.get("agent_type", ""),
        agent_transcript=texts.get("agent_transcript_path", ""),
        source=texts.get("source", ""),
        trigger=texts.get("trigger", ""),
        last_message=texts.get("last_assistant_message", ""),
    )


class Reply(NamedTuple):
    """A hook's answer."""

    notice: str
    """One line for the person. The model never sees it."""
    context: str = ""
    """Text for the model's next request."""

    def encoded(self, event: EventName) -> bytes:
        """The answer as Claude Code reads it. It is ASCII, so no console's encoding can harm it."""
        fields: dict[str, object] = {"systemMessage": self.notice}
        if self.context:
            fields["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": self.context}
        return json.dumps(fields).encode() + b"\n"
