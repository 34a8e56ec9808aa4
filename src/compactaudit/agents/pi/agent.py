"""pi behind the reader interface: where it keeps sessions and instructions."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.agents.common.agent import RECORD_START, EntryAgent, configured_folder
from compactaudit.agents.common.files import first_record, parsed_object
from compactaudit.agents.lines import Lines
from compactaudit.agents.projects import sessions_within
from compactaudit.agents.values import as_text
from compactaudit.system.checkouts import find_checkout

if TYPE_CHECKING:
    from compactaudit.agents.common.entries import Reader

_FILE_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_(?P<id>.+)\.jsonl")


class Pi(EntryAgent):
    """Sessions are JSONL files, in a folder for each project or all in one."""

    instruction_files: tuple[str, ...] = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md")
    signature = re.compile(RECORD_START + rb'(?:"type":\s*"session"|"parentId":)')

    def reader(self, lines: Lines, *, quick: bool = False) -> "Reader":
        """A reader of a session."""
        from compactaudit.agents.pi.reader import PiReader

        return PiReader(lines, self.id_in_name(lines.path) or lines.path.stem, quick)

    def id_in_name(self, path: Path) -> str | None:
        """The id that follows the date in the name of one of its files."""
        return named["id"] if (named := _FILE_NAME.fullmatch(path.name)) else None

    def session_files(self, folder: Path | None) -> list[Path]:
        """The sessions of the project that `folder` is in, or of every project."""
        files = [*_own_folder().glob("sessions/*/*.jsonl")]
        files += [file for chosen in _chosen_folders(folder or Path.cwd()) for file in chosen.glob("*.jsonl")]
        headers = {file: first_record(file) for file in files}
        return sessions_within(folder, {file: as_text(header.get("cwd")) for file, header in headers.items()})

    def note_places(self, session: Path, projects: Sequence[str]) -> Iterator[Path]:
        """The user's own instructions, and additions to the system prompt."""
        yield from (_own_folder() / name for name in self.instruction_files)
        for folder in (_own_folder(), *(Path(project, ".pi") for project in projects)):
            yield from (folder / "SYSTEM.md", folder / "APPEND_SYSTEM.md")

    def other_files(self, prefix: str) -> list[Path]:
        """None: pi has no subagents of its own."""
        return []


def _own_folder() -> Path:
    return configured_folder("PI_CODING_AGENT_DIR", ".pi/agent")


def _chosen_folders(folder: Path) -> set[Path]:
    """The folders that the environment or the `sessionDir` setting sends a project's sessions to."""
    checkout = find_checkout(folder)
    projects = {folder, checkout.root or folder} if checkout else {folder}
    chosen = set()
    for project in projects:
        settings = (_own_folder() / "settings.json", project / ".pi" / "settings.json")
        names = (os.environ.get("PI_CODING_AGENT_SESSION_DIR"), *map(_session_dir_setting, settings))
        chosen |= {project / os.path.expanduser(name) for name in names if name}
    return chosen


def _session_dir_setting(settings: Path) -> str:
    try:
        return as_text(parsed_object(settings.read_bytes()).get("sessionDir")).replace("\0", "")
    except OSError:
        return ""
