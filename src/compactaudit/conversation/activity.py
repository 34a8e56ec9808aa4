"""What a session did outside the conversation: folders visited, files read and changed, and commits made."""

import re
import weakref
from bisect import bisect_right
from collections.abc import Iterator, Set
from datetime import datetime
from enum import Enum, Flag, auto
from fnmatch import fnmatchcase
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from compactaudit.conversation.types import Task
from compactaudit.text.paths import absolute, is_absolute

Stored = tuple[int, int]
"""Where a text lies in the activity's store: its offset and its length."""

_IN_MEMORY_BYTES = 32 << 20
_WILDCARD = re.compile(r"[*?]")
_DEEPEST_FOLDER = 64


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
    COPY = auto()
    """The file gets the contents of another, or of an earlier version."""


class FileEvent(NamedTuple):
    """One successful read or change of a file."""

    line: int
    timestamp: str | None
    action: Action
    text: Stored
    old: Stored
    """The text that an edit replaces."""
    certain: bool = True
    """False where the command may not have run, or may have left this file alone."""
    origin: str | None = None
    """The file that was moved or copied here."""

    @property
    def is_change(self) -> bool:
        """Whether the session changed the file, as opposed to looking at it."""
        return self.action not in (Action.READ, Action.GLIMPSE)

    @property
    def replaces_all(self) -> bool:
        """Whether what the file held before surely no longer counts."""
        return self.certain and self.action in (Action.READ, Action.WRITE, Action.DELETE, Action.COPY)

    @property
    def creates_file(self) -> bool:
        """Whether it needs no file to have been there."""
        return self.action in (Action.WRITE, Action.APPEND, Action.COPY)


class MadeCommit(NamedTuple):
    """A commit that the transcript shows being made."""

    line: int
    timestamp: str | None
    folder: str
    hash: str
    message: str
    """The message, with the line in which git confirmed it."""


class Status(Flag):
    """What a file is to git."""

    TRACKED = auto()
    UNTRACKED = auto()
    IGNORED = auto()


class Operation(Enum):
    """The things that git commands do to uncommitted work."""

    STAGE = auto()
    UNSTAGE = auto()
    COMMIT = auto()
    RESTORE_FROM_INDEX = auto()
    RESTORE_FROM_HEAD = auto()
    RESTORE_FROM_ELSEWHERE = auto()
    CLEAN = auto()
    STASH = auto()
    APPLY_STASH = auto()
    DROP_STASH = auto()


class GitStep(NamedTuple):
    """Part of a git command. Which files it reaches depends on the repository, so it is replayed once that is known."""

    line: int
    timestamp: str | None
    folder: str
    """Where git ran."""
    certain: bool
    operation: Operation = Operation.STAGE
    paths: tuple[str, ...] = ()
    """Absolute, perhaps with wildcards. With none, it is the whole working tree."""
    among: Status = Status.TRACKED
    entry: int | None = 0
    """Which stash, the newest being 0. `None` is all of them."""
    spares_new_folders: bool = False
    commit: MadeCommit | None = None


class Activity:
    """Gathered over the whole file, rewound branches and sidechains included, because their edits stay on disk."""

    def __init__(self, gutter: re.Pattern[str] | None = None) -> None:
        self._gutter = gutter
        self.cwd = ""
        """The working folder at the record being read."""
        self.cwds: dict[str, int] = {}
        """Each working folder, with the first line that names it."""
        self.started: datetime | None = None
        self.files: dict[str, list[FileEvent]] = {}
        self.instruction_files: set[str] = set()
        """Files that the harness loaded as instructions or as the plan."""
        self.commits: list[MadeCommit] = []
        self.log: list[tuple[str, FileEvent] | GitStep] = []
        """Every event with its file, and every step of git's, in order."""
        self.entered: dict[str, None] = {}
        """The folders that a command line changed to, or in which git failed."""
        self.git_folders: dict[str, int] = {}
        """Each folder in which git ran, with the first line that shows it."""
        self.branches: dict[str, int] = {}
        """Each branch that was checked out, with the first line that names it."""
        self.refs_made: dict[str, int] = {}
        """Each branch and tag that a command made, with the line."""
        self._under: dict[str, set[str]] = {}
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

    def on_branch(self, line: int, branch: str) -> None:
        """Note the branch that a record names."""
        if branch:
            self.branches.setdefault(branch, line)

    def add(
        self,
        path: str,
        line: int,
        timestamp: str | None,
        action: Action,
        text: str = "",
        old: str = "",
        *,
        certain: bool = True,
        origin: str | None = None,
    ) -> None:
        """Note a read or a change of a file."""
        if path not in self.files:
            for folder in folders_above(path):
                self._under.setdefault(folder, set()).add(path)
        event = FileEvent(line, timestamp, action, self._put(text), self._put(old), certain, origin)
        self.files.setdefault(path, []).append(event)
        self.log.append((path, event))

    def events_between(self, after: int, until: int) -> list[tuple[str, FileEvent]]:
        """The events past one line and up to another, each with its file."""
        start, end = (bisect_right(self.log, line, key=_line_of) for line in (after, until))
        return [entry for entry in self.log[start:end] if not isinstance(entry, GitStep)]

    def matching(self, pattern: str, *, across_folders: bool = False) -> Set[str]:
        """The known files that a path names: itself, those under it, or those that its wildcards match.

        To git, and not to a shell, a wildcard matches `across_folders`.
        """
        if pattern in self.files:
            return {pattern}
        if pattern in self._under or not (wildcard := _WILDCARD.search(pattern)):
            return self._under.get(pattern, frozenset())
        nearby = self._under.get(pattern[: wildcard.start()].rpartition("/")[0], ())
        n_parts = None if across_folders else pattern.count("/") + 1
        return {path for path in nearby if fnmatchcase("/".join(path.split("/")[:n_parts]), pattern)}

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
        if self._gutter:
            data = self._gutter.sub("\n", "\n" + data.decode())[1:].encode()
        return data.replace(b"\r\n", b"\n")

    def folders(self, line: int) -> list[str]:
        """The working folders seen by a line, the launch folder first."""
        return [cwd for cwd, first in self.cwds.items() if first <= line]


def _line_of(entry: tuple[str, FileEvent] | GitStep) -> int:
    return entry.line if isinstance(entry, GitStep) else entry[1].line


def folders_above(path: str) -> Iterator[str]:
    """The folders that a path lies in, the nearest first."""
    parts = path.split("/", _DEEPEST_FOLDER)
    return ("/".join(parts[:length]) for length in range(len(parts) - 1, 0, -1))
