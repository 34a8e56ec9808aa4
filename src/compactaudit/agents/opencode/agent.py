"""OpenCode behind the reader interface: where it keeps sessions and instructions."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.agents.common.agent import EntryAgent, configured_folder
from compactaudit.agents.interface import Status
from compactaudit.agents.lines import Lines
from compactaudit.agents.projects import sessions_within
from compactaudit.errors import TranscriptError

if TYPE_CHECKING:
    from compactaudit.agents.common.entries import Reader
    from compactaudit.agents.opencode.database import Row

_SQLITE = b"SQLite format 3\0"


class OpenCode(EntryAgent):
    """Sessions are rows of a database, named `opencode.db/<id>`, or files that `opencode export` wrote."""

    instruction_files: tuple[str, ...] = ("AGENTS.md", "CLAUDE.md")
    signature = re.compile(rb'\A\s*\{\s*(?:"messages":\s*\[\s*\{\s*)?"info":\s*\{')

    def reader(self, lines: Lines, *, quick: bool = False) -> "Reader":
        """A reader of a session."""
        from compactaudit.agents.opencode import database
        from compactaudit.agents.opencode.reader import OpenCodeReader

        path = lines.path
        if os.path.isfile(path.parent):
            return OpenCodeReader(path, database.export(path, quick))
        documents = [document for _, document in lines]
        if len(documents) != 1:
            raise TranscriptError(f"{path} is not one whole OpenCode export. Run `opencode export` again.")
        return OpenCodeReader(path, documents[0])

    def session_files(self, folder: Path | None) -> list[Path]:
        """The main sessions of the project that `folder` is in, or of every project."""
        sessions = []
        for file in _databases():
            try:
                sessions += self.sessions_in(file, folder)
            except TranscriptError:
                # It stands for its sessions, so that whoever reads them is told why that fails.
                sessions.append(file)
        return sessions

    def note_places(self, session: Path, projects: Sequence[str]) -> Iterator[Path]:
        """The user's own instructions, and plans."""
        yield configured_folder("XDG_CONFIG_HOME", ".config") / "opencode" / "AGENTS.md"
        if configured := os.environ.get("OPENCODE_CONFIG_DIR"):
            yield Path(configured, "AGENTS.md")
        yield Path.home() / ".claude" / "CLAUDE.md"
        yield _data_folder() / "plans"
        for project in projects:
            yield from (Path(project, ".opencode", "plans"), Path(project, "CONTEXT.md"))

    def other_files(self, prefix: str) -> list[Path]:
        """Subagents' sessions."""
        children = []
        for file in _databases():
            with suppress(TranscriptError):
                children += [file / name for name, row in _rows(file).items() if row.is_child]
        return children

    def is_database(self, head: bytes) -> bool:
        """Whether a file that starts with these bytes is a database."""
        return head.startswith(_SQLITE)

    def sessions_in(self, file: Path, folder: Path | None = None) -> list[Path]:
        """A database's main sessions: those of the project that `folder` is in, or all."""
        launched = {file / name: row.directory for name, row in _rows(file).items() if not row.is_child}
        return sessions_within(folder, launched)

    def status(self, session: Path) -> Status | None:
        """When a session in a database last changed, or `None` if it is not there."""
        row = _rows(session.parent).get(session.name)
        return Status(row.modified, row.stamp) if row else None

    def size_of(self, session: Path) -> int:
        """Roughly how many bytes a session in a database takes."""
        from compactaudit.agents.opencode import database

        return database.size_of(session)


def _rows(file: Path) -> dict[str, "Row"]:
    from compactaudit.agents.opencode import database

    return database.rows(file)


def _data_folder() -> Path:
    return configured_folder("XDG_DATA_HOME", ".local/share") / "opencode"


def _databases() -> list[Path]:
    """The database that the environment names, or else that of each release channel."""
    configured = os.environ.get("OPENCODE_DB")
    files = [_data_folder() / configured] if configured else sorted(_data_folder().glob("opencode*.db"))
    return [file for file in files if os.path.isfile(file)]
