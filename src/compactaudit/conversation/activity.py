"""What a session did outside the conversation: folders visited, files read and changed, and commits made."""

import re
import weakref
from datetime import datetime
from enum import Enum, auto
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from compactaudit.conversation.types import Task
from compactaudit.text.paths import absolute, is_absolute

Stored = tuple[int, int]
"""Where a text lies in the activity's store: its offset and its length."""

_IN_MEMORY_BYTES = 32 << 20


class Action(Enum):
    """What an event says about a file's contents."""

    READ = auto()
    """The text is the whole file."""
    GLIMPSE = auto()
    """The text is part of the file."""
    WRITE = auto()
    APPEND = auto()
    EDIT = auto()
    EDIT_ALL = auto()
    DELETE = auto()


class FileEvent(NamedTuple):
    """One successful read or change of a file."""

    line: int
    timestamp: str | None
    action: Action
    text: Stored
    old: Stored
    """The text that an edit replaces."""

    @property
    def is_change(self) -> bool:
        """Whether the session changed the file, as opposed to looking at it."""
        return self.action not in (Action.READ, Action.GLIMPSE)


class MadeCommit(NamedTuple):
    """A commit that the transcript shows being made."""

    line: int
    timestamp: str | None
    hash: str
    message: str
    """The message, with the line in which git confirmed it."""
    named: frozenset[str]
    """Files that were certainly in it."""
    folders: frozenset[str]
    """Folders that were staged whole. Their ignored files were not in it."""


class Activity:
    """Gathered over the whole file, rewound branches and sidechains included, because their edits stay on disk."""

    def __init__(self, gutter: re.Pattern[str] | None = None) -> None:
        self._gutter = gutter
        self.cwd = ""
        """The working folder at the record being read."""
        self.cwds: dict[str, int] = {}
        """Each working folder, with the first line that names it."""
        self.branches: set[str] = set()
        self.started: datetime | None = None
        self.files: dict[str, list[FileEvent]] = {}
        self.instruction_files: set[str] = set()
        """Files that the harness loaded as instructions or as the plan."""
        self.commits: list[MadeCommit] = []
        self.staged: set[str] = set()
        """What `git add` has named since the last commit."""
        self.tasks: dict[str, Task] = {}
        """The unfinished to-do entries, by id."""
        # File contents are a fifth of a transcript, so a long one moves them to a nameless temporary file.
        self._store = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._stored_bytes = 0
        self._recorded_cwd = ""
        weakref.finalize(self, self._store.close)

    def visit(self, line: int, cwd: str) -> None:
        """Note the working folder that a record names."""
        if cwd != self._recorded_cwd and is_absolute(cwd):
            self._recorded_cwd, self.cwd = cwd, absolute(cwd, "")
            self.cwds.setdefault(self.cwd, line)

    def add(self, path: str, line: int, timestamp: str | None, action: Action, text: str = "", old: str = "") -> None:
        """Note a read or a change of a file."""
        self.files.setdefault(path, []).append(FileEvent(line, timestamp, action, self._put(text), self._put(old)))

    def _put(self, text: str) -> Stored:
        offset = self._stored_bytes
        if text:
            self._store.seek(offset)
            self._stored_bytes += self._store.write(text.encode())
        return offset, self._stored_bytes - offset

    def data(self, stored: Stored) -> bytes:
        """A stored text, in UTF-8."""
        self._store.seek(stored[0])
        return self._store.read(stored[1])

    def text_of(self, event: FileEvent) -> bytes:
        """What an event showed or wrote, without the line numbers that a read adds."""
        data = self.data(event.text)
        if event.is_change:
            return data
        return (self._gutter.sub("", data.decode()).encode() if self._gutter else data).replace(b"\r\n", b"\n")

    def folders(self, line: int) -> list[str]:
        """The working folders seen by a line, the launch folder first."""
        return [cwd for cwd, first in self.cwds.items() if first <= line]
