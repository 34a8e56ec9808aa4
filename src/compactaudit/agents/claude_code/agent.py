"""Claude Code behind the reader interface."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from compactaudit.agents.claude_code import blocks, listing, locate, notes, tail
from compactaudit.agents.claude_code.reader import ClaudeCodeTranscript
from compactaudit.agents.lines import Lines
from compactaudit.conversation.types import Block
from compactaudit.model import Session


class ClaudeCode:
    """Sessions are JSONL files under Claude Code's own folder."""

    instruction_files: tuple[str, ...] = notes.INSTRUCTION_FILES

    def recognises(self, head: bytes) -> bool:
        """Any file may be a damaged transcript, so the reader itself refuses what is none."""
        return True

    def open(self, lines: Lines) -> ClaudeCodeTranscript:
        """A session, ready to be read once."""
        return ClaudeCodeTranscript(lines)

    def describe(self, path: Path) -> Session:
        """A session's title, project and compactions."""
        return listing.describe(path)

    def blocks_by_line(self, path: Path) -> Iterator[tuple[int, list[Block]]]:
        """Each record's line and blocks."""
        return blocks.blocks_by_line(path)

    def live_offset(self, path: Path) -> int | None:
        """The last boundary's byte. A fork's file starts at one too."""
        return tail.last_boundary(path)

    def session_files(self, folder: Path | None) -> list[Path]:
        """The main transcripts of the project that `folder` is in, or of every project."""
        return locate.session_files(folder)

    def note_places(self, session: Path, projects: Sequence[str]) -> Iterator[Path]:
        """The user's own instructions, auto memory and plans."""
        return notes.own_places(session, projects)

    def other_files(self, prefix: str) -> list[Path]:
        """Subagents' transcripts."""
        configs = locate.config_folders() if prefix.startswith("agent-") else []
        return [file for config in configs for file in sorted(config.glob("projects/**/agent-*.jsonl"))]
