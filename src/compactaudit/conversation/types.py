"""The conversation as the rest of the program sees it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from compactaudit.model import BRIEF_HEADING, Compaction, Kind, Size, Speaker
from compactaudit.text.masking import clean_message
from compactaudit.text.times import parse_time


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


_SPOKEN_CHANNELS = (Channel.PROSE, Channel.CHOICE)


class Role(StrEnum):
    """What a tool does, whatever an agent calls it."""

    READ = "read"
    WRITE = "write"
    SEARCH = "search"
    """Looks through files and changes none."""
    SHELL = "shell"
    ASK = "ask"
    """Puts a question or a plan to the user."""
    OTHER = "other"


class Call(NamedTuple):
    """One use of a tool."""

    id: str
    tool: str
    """The agent's own name for the tool. It is only for showing."""
    role: Role
    arguments: Mapping[str, Any]
    path: str | None
    """The file that a file tool reads or changes: absolute, with forward slashes."""
    command: str | None
    """The command that a shell tool runs."""
    gutter: re.Pattern[str] | None = None
    """Matches a newline and the number that a read puts after it. A literal start makes it quicker than `^`."""

    @property
    def changes_file(self) -> bool:
        """Whether this is a file tool that writes."""
        return self.path is not None and self.role is Role.WRITE


class Block(NamedTuple):
    """A run of text with one speaker. The text is raw: pass it through `text.masking.clean` before showing it."""

    line: int
    speaker: Speaker
    channel: Channel
    text: str
    call: Call | None = None
    """The tool use that this block is, or is the result of."""
    failed: bool = False
    """On a result, the tool gave an error or was refused. On the user's words, they came with a refusal."""
    question: str | None = None
    """What the user's words answer: the question asked, or the call or plan that they refuse or approve."""
    timestamp: str | None = None
    refused: bool = False
    """On a result, the user turned the call or plan down, with words or without."""
    command: str | None = None
    """The command that the user's words were given to: `/name`, `!` for the shell, or `#` for the memory."""
    inherited: bool = False
    """It was said in the session that this one was forked from, and `line` counts in that file."""

    def masked(self) -> "Block":
        """The block, without secrets if it is prose."""
        if self.channel is not Channel.PROSE and self.channel is not Channel.CHOICE:
            return self
        text, question = clean_message(self.text), self.question and clean_message(self.question)
        return self if (text, question) == (self.text, self.question) else self._replace(text=text, question=question)

    @property
    def is_spoken(self) -> bool:
        """Whether the user or the assistant said it to the other."""
        return self.channel in _SPOKEN_CHANNELS and self.speaker is not Speaker.SUMMARY

    @property
    def is_brief(self) -> bool:
        """Whether our hook gave it to the agent."""
        return self.channel is Channel.ATTACHMENT and self.text.startswith(BRIEF_HEADING)

    @property
    def time(self) -> datetime | None:
        """When the record was written."""
        return parse_time(self.timestamp)


def characters_in(blocks: Iterable[Block]) -> int:
    """The length of some blocks' text."""
    return sum([len(block.text) for block in blocks])


class Task(NamedTuple):
    """An entry of the assistant's to-do list."""

    line: int
    text: str


class Recorded(NamedTuple):
    """Something in the context that is structure and not a sentence: an image, a running agent, a worktree."""

    line: int
    kind: Kind
    speaker: Speaker
    text: str
    """What it is, in a line."""
    marks: tuple[str, ...] = ()
    """It is kept if the context after the compaction has any of these."""


def _never(path: str) -> bool:
    return False


class BeforeAfter(NamedTuple):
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
    earlier: Sequence[Block] = ()
    """What the user and the assistant said before the previous compaction, from the start of the session.

    What that compaction preserved is in `before` too.
    """
    recorded: tuple[Recorded, ...] = ()
    summary_hidden: bool = False
    """There is a summary, but it cannot be read. What nothing else holds is then unchecked."""
    reloaded: tuple[str, ...] | None = None
    """The raw text of each instruction file that it put back. `None` when the transcript does not record them."""
    is_reloaded: Callable[[str], bool] = _never
    """Whether the agent puts a file back after any compaction, given its absolute path or its path in the project."""

    @property
    def after_known(self) -> bool:
        """Whether the file records anything that replaced the conversation."""
        return bool(self.summary or self.preserved or self.summary_line or self.summary_hidden)
