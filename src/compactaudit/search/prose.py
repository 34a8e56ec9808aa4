"""What the user and the assistant said in one session, masked."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.lines import Start
from compactaudit.agents.sessions import open_transcript
from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker
from compactaudit.text.masking import clean
from compactaudit.text.times import stamp


class Message(NamedTuple):
    """All that one speaker said on one line."""

    line: int
    speaker: Speaker
    time: str | None
    """In UTC, to the second."""
    text: str
    picked: bool = False
    """The user picked these words from the assistant's options."""


class Origin(NamedTuple):
    """The session that messages come from."""

    session: str
    agent: str
    line_unit: str
    project: str | None
    archived: bool = False
    """The messages were read from the archive, not from the transcript."""


class Prose(NamedTuple):
    """A session's messages, in order."""

    origin: Origin
    messages: list[Message]


def read_prose(path: Path, start: Start | None = None) -> Prose:
    """A session's prose. Summaries, rewound branches, thinking and tool traffic are not part of it."""
    transcript = open_transcript(path, prose_only=True, start=start)
    # A preserved message stands before more than one compaction.
    found: dict[tuple[int, Speaker], Message] = {}
    for sides in transcript.sides():
        found |= {(message.line, message.speaker): message for message in _messages(sides.before)}
    found |= {(message.line, message.speaker): message for message in _messages(transcript.live().before)}
    session = transcript.session
    origin = Origin(session.id, session.agent, session.line_unit, session.project)
    return Prose(origin, sorted(found.values(), key=lambda message: message.line))


def _messages(blocks: Iterable[Block]) -> Iterator[Message]:
    groups: dict[tuple[int, Speaker], list[Block]] = {}
    for block in blocks:
        # What a fork inherits without copying it is found in the session that said it.
        if block.is_spoken and not block.inherited and block.text.strip():
            groups.setdefault((block.line, block.speaker), []).append(block)
    for (line, speaker), group in groups.items():
        time = group[0].time
        yield Message(
            line=line,
            speaker=speaker,
            time=stamp(time) if time else None,
            text="\n\n".join([clean(block.text) for block in group]),
            picked=all(block.channel is Channel.CHOICE for block in group),
        )
