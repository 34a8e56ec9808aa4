"""What the rest of the program may ask of a coding agent's files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from compactaudit.agents.lines import Lines
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.errors import TranscriptError
from compactaudit.model import Session


class UnknownFormatError(TranscriptError):
    """A session is an agent's that we read, but in a form that we do not know, such as a newer release's."""


class Transcript(Protocol):
    """One pass over a session. `session`, `activity` and `warnings` are complete once `sides` is exhausted."""

    activity: Activity

    @property
    def session(self) -> Session:
        """The session and its compactions."""

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the session as a whole."""

    def sides(self, which: int | str = "all") -> Iterator[BeforeAfter]:
        """The two sides of the compaction with this number, of the `last` one, or of `all` in turn."""

    def live(self) -> BeforeAfter:
        """The conversation since the last compaction, as if it were compacted now. Exhaust `sides` first."""

    def bare_summary(self, text: str) -> str:
        """A summary without the words that the agent puts around one."""


class Agent(Protocol):
    """One coding agent. A session is named by a path."""

    instruction_files: tuple[str, ...]
    """The names of the files that it loads as instructions."""

    def recognises(self, head: bytes) -> bool:
        """Whether a session that starts with these bytes is in this agent's format."""

    def open(self, lines: Lines) -> Transcript:
        """A session, ready to be read once."""

    def describe(self, path: Path) -> Session:
        """A session's title, project and compactions, found quickly. Compactions may lack their `line`."""

    def blocks_by_line(self, path: Path) -> Iterator[tuple[int, list[Block]]]:
        """Each record's line and blocks, whether or not it was in the context at a compaction."""

    def live_offset(self, path: Path) -> int | None:
        """The byte of a session's last compaction, if its later prose can be read from there alone."""

    def session_files(self, folder: Path | None) -> list[Path]:
        """The main sessions of the project that `folder` is in, or of every project."""

    def note_places(self, session: Path, projects: Sequence[str]) -> Iterator[Path]:
        """Where it keeps instructions, memory and plans for these project folders, beyond their own files."""

    def other_files(self, prefix: str) -> list[Path]:
        """The sessions that are found only when asked for by the start of their id, such as a subagent's."""


class Status(NamedTuple):
    """What is known of a session without reading it."""

    modified: float
    """In seconds since 1970."""
    stamp: str
    """Changes whenever the session does."""


class Database(Protocol):
    """An agent that keeps many sessions in one file. Each is named `<file>/<id>`."""

    def is_database(self, head: bytes) -> bool:
        """Whether a file that starts with these bytes is a database."""

    def sessions_in(self, file: Path, folder: Path | None = None) -> list[Path]:
        """A database's main sessions: those of the project that `folder` is in, or all."""

    def status(self, session: Path) -> Status | None:
        """When a session last changed, or `None` if it is not there."""

    def size_of(self, session: Path) -> int:
        """Roughly how many bytes a session takes."""
