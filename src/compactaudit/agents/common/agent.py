"""The part of the agent interface that is the same for every agent with a `Reader`.

Every command asks each agent to find or recognise its sessions, and most never read one. So the readers, and what
they share, are imported only when one is used.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.agents.interface import Transcript
from compactaudit.agents.lines import Lines
from compactaudit.conversation.types import Block
from compactaudit.model import Session

if TYPE_CHECKING:
    from compactaudit.agents.common.entries import Reader

RECORD_START = rb"(?:\A\s*+\[?\s*+|\n)\{[^{}]*"
"""Matches from the start of a record to one of its own keys, and not to the key of an object inside it."""


def configured_folder(variable: str, default: str) -> Path:
    """The folder that an environment variable names, or else one in the home folder."""
    return Path(os.path.expanduser(os.environ.get(variable) or Path.home() / default))


class EntryAgent(ABC):
    """An agent whose sessions are read as entries."""

    signature: re.Pattern[bytes]
    """What the start of its sessions holds, and no other agent's does."""

    @abstractmethod
    def reader(self, lines: Lines, *, quick: bool = False) -> "Reader":
        """A reader of a session. A quick one may skip what says nothing of the title or the compactions."""

    def recognises(self, head: bytes) -> bool:
        """Whether a session that starts with these bytes is in this agent's format."""
        return bool(self.signature.search(head))

    def open(self, lines: Lines) -> Transcript:
        """A session, ready to be read once."""
        from compactaudit.agents.common.transcript import EntryTranscript

        return EntryTranscript(self.reader(lines))

    def describe(self, path: Path) -> Session:
        """A session's title, project and compactions."""
        from compactaudit.agents.common.transcript import describe

        return describe(self.reader(Lines(path), quick=True))

    def blocks_by_line(self, path: Path) -> Iterator[tuple[int, list[Block]]]:
        """Each record's line and blocks."""
        from compactaudit.agents.common.transcript import blocks_by_line

        return blocks_by_line(self.reader(Lines(path)))

    def live_offset(self, path: Path) -> int | None:
        """Such a session is read only from its start."""
        return None
