"""Codex behind the reader interface."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.agents.codex import locate
from compactaudit.agents.common.agent import RECORD_START, EntryAgent
from compactaudit.agents.common.files import first_record
from compactaudit.agents.lines import Lines
from compactaudit.agents.projects import sessions_within
from compactaudit.agents.values import as_dict, as_text

if TYPE_CHECKING:
    from compactaudit.agents.common.entries import Reader


class Codex(EntryAgent):
    """Sessions are JSONL files in a folder for each day."""

    instruction_files: tuple[str, ...] = ("AGENTS.md", "AGENTS.override.md")
    signature = re.compile(RECORD_START + rb'"payload":\s*\{')

    def reader(self, lines: Lines, *, quick: bool = False) -> "Reader":
        """A reader of a session."""
        from compactaudit.agents.codex.reader import CodexReader

        return CodexReader(lines, self.id_in_name(lines.path) or lines.path.stem, quick)

    def id_in_name(self, path: Path) -> str | None:
        """The thread's id, which follows the date in the name of one of its files."""
        return named["thread"] if (named := locate.FILE_NAME.fullmatch(path.name)) else None

    def session_files(self, folder: Path | None) -> list[Path]:
        """The newest file of each main thread of the project that `folder` is in, or of every project."""
        newest = {self.id_in_name(file) or file.name: file for file in locate.rollouts(locate.own_folder())}
        metas = {file: as_dict(first_record(file).get("payload")) for file in newest.values()}
        launched = {file: as_text(meta.get("cwd")) for file, meta in metas.items() if not locate.is_subagent(meta)}
        return sessions_within(folder, launched)

    def note_places(self, session: Path, projects: Sequence[str]) -> Iterator[Path]:
        """The user's own instructions, and what Codex has written into its memory."""
        home = locate.own_folder()
        yield from (home / name for name in self.instruction_files)
        yield from (home / "memories" / name for name in ("MEMORY.md", "memory_summary.md"))

    def other_files(self, prefix: str) -> list[Path]:
        """Subagents' threads."""
        named = (file for file in locate.rollouts(locate.own_folder()) if prefix in file.name)
        return [file for file in named if locate.is_subagent(as_dict(first_record(file).get("payload")))]
