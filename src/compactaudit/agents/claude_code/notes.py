"""Where Claude Code looks for instructions, memory and plans."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from compactaudit.agents.claude_code.locate import config_folders, encoded

INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def own_places(transcript: Path, projects: Sequence[str]) -> Iterator[Path]:
    """The notes that Claude Code keeps outside these project folders."""
    yield transcript.parent / "memory"
    for config in config_folders():
        yield from (config / name for name in ("CLAUDE.md", "rules", "plans"))
        yield from (config / "projects" / encoded(project) / "memory" for project in projects)
