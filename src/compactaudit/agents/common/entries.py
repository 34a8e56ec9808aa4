"""A session as a run of entries, some of which are compactions, and the reader that yields them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.common.recorder import Recorder
from compactaudit.agents.interface import UnknownFormatError
from compactaudit.agents.unknown import unknown_format
from compactaudit.agents.values import compaction_key
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import Block
from compactaudit.model import Compaction, Session, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.times import parse_time


@dataclass(slots=True, eq=False)
class Entry:
    """One record of the conversation."""

    line: int
    blocks: list[Block]
    request_tokens: int = 0
    """The size of the request that it answers."""
    n_images: int = 0
    """The images that the user attached to it."""
    is_summary: bool = False
    opens_turn: bool = False
    """The user sent it, and the assistant's next work answers it."""

    @property
    def texts(self) -> tuple[str, ...]:
        """What a copy of it is known by. A copy may lack the agent's own words around the user's."""
        own = tuple(block.text for block in self.blocks if block.speaker is not Speaker.HARNESS)
        return own or tuple(block.text for block in self.blocks)

    @property
    def typed(self) -> str:
        """What the user typed in it."""
        return "\n".join(block.text for block in self.blocks if block.speaker is Speaker.USER)


class Boundary(NamedTuple):
    """A compaction, with the context on each side of it."""

    entry: Entry
    """It holds the summary, and stands first in the next context."""
    timestamp: str | None
    before: Sequence[Entry]
    kept: Sequence[Entry]
    trigger: str | None = None
    tokens_before: int | None = None
    summary_hidden: bool = False
    reloaded: tuple[str, ...] | None = None
    """The text of each instruction file that it put back, where that is recorded."""
    n_cleared: int = 0
    """The tool results that the agent had already taken out of `before`."""
    warnings: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The summary's text, which is empty when it cannot be read."""
        return "\n".join(block.text for block in self.entry.blocks if block.speaker is Speaker.SUMMARY)

    def compaction(self, number: int, version: str) -> Compaction:
        """The compaction as reports show it."""
        return Compaction(
            number=number,
            line=self.entry.line,
            time=parse_time(self.timestamp),
            trigger=self.trigger,
            key=compaction_key(f"{self.timestamp}\n{self.summary}"),
            version=one_line(clean(version), 20) or None,
            tokens_before=self.tokens_before,
        )


@dataclass
class Heading:
    """What a session says about itself."""

    path: Path
    id: str
    agent: str
    line_unit: str = "line"
    title: str = ""
    first_prompt: str = ""
    project: str = ""
    version: str = ""
    unknown: set[str] = field(default_factory=set)
    """The kinds of record that were met and not understood."""

    def session(self, compactions: Sequence[Compaction]) -> Session:
        """The session that the records so far describe."""
        return Session(
            id=clean(self.id),
            path=self.path,
            title=one_line(clean((self.title or self.first_prompt)[:4000]), 80) or None,
            project=clean(self.project) or None,
            compactions=tuple(compactions),
            agent=self.agent,
            line_unit=self.line_unit,
        )

    def unreadable(self, detail: str) -> UnknownFormatError:
        """The error for a format that is unknown or newer."""
        return unknown_format(self.path, self.agent, detail)


class Reader(ABC):
    """One pass over one agent's records."""

    def __init__(self, heading: Heading, gutter: re.Pattern[str] | None = None) -> None:
        self.heading = heading
        self.activity = Activity(gutter)
        self.recorder = Recorder(self.activity, gutter)
        self.warnings: list[str] = []

    @abstractmethod
    def events(self) -> Iterator[Entry | Boundary]:
        """Every entry and compaction in order, whether or not it stayed in the context."""

    @abstractmethod
    def context(self) -> Sequence[Entry]:
        """What the model had at the end. Exhaust `events` first."""

    def bare_summary(self, text: str) -> str:
        """A summary without the words that the agent puts around one."""
        return text.strip()
