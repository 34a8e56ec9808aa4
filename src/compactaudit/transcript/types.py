"""The conversation as the rest of the program sees it."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from compactaudit.model import Compaction, Size, Speaker
from compactaudit.transcript.values import parse_time


class Channel(StrEnum):
    """How a piece of text reached the context."""

    PROSE = "prose"
    """Typed by the user or written by the assistant, plans and summaries included."""
    CHOICE = "choice"
    """An option that the user picked in the question tool. The wording is the assistant's."""
    THINKING = "thinking"
    CALL = "call"
    RESULT = "result"
    """A tool's output, or a message from another agent."""
    ATTACHMENT = "attachment"
    HARNESS = "harness"


class Call(NamedTuple):
    """One use of a tool."""

    id: str
    tool: str
    arguments: Mapping[str, Any]
    path: str | None
    """The file that a file tool reads or changes: absolute, with forward slashes."""
    command: str | None
    """The command that a shell tool runs."""

    @property
    def changes_file(self) -> bool:
        """Whether this is a file tool that writes."""
        return self.path is not None and self.tool not in ("Read", "NotebookRead")


class Block(NamedTuple):
    """A run of text with one speaker. The text is raw: pass it through `safety.clean` before showing it."""

    line: int
    speaker: Speaker
    channel: Channel
    text: str
    call: Call | None = None
    """The tool use that this block is, or is the result of."""
    failed: bool = False
    """The tool gave an error or was refused."""
    question: str | None = None
    """What the question tool asked, on the block that answers it."""
    timestamp: str | None = None

    @property
    def time(self) -> datetime | None:
        """When the record was written."""
        return parse_time(self.timestamp)


class Task(NamedTuple):
    """An entry of the assistant's to-do list."""

    line: int
    text: str


class Stretch(NamedTuple):
    """The context on each side of one compaction."""

    compaction: Compaction
    before: tuple[Block, ...]
    """What the model had just before it, the previous compaction's summary included."""
    summary: str
    """Raw, without the harness's opening and closing words. Empty when there is none."""
    summary_line: int
    preserved: tuple[Block, ...]
    attachments: tuple[Block, ...]
    following: tuple[Block, ...]
    """The conversation from this compaction to the next, or to the end. None of it counts as surviving."""
    size: Size | None
    """`None` when the file holds nothing from before the compaction."""
    tasks: tuple[Task, ...]
    """The to-do entries that were not finished."""
    warnings: tuple[str, ...]

    @property
    def after_known(self) -> bool:
        """Whether the file records anything that replaced the conversation."""
        return bool(self.summary or self.preserved or self.summary_line)
