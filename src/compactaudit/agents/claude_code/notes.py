"""Where Claude Code looks for instructions, memory and plans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from compactaudit.agents.claude_code.locate import config_folders, encoded
from compactaudit.text.paths import absolute, is_under

INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def own_places(transcript: Path, projects: Sequence[str]) -> Iterator[Path]:
    """The notes that Claude Code keeps outside these project folders."""
    yield transcript.parent / "memory"
    for config in config_folders():
        yield from (config / name for name in ("CLAUDE.md", "rules", "plans"))
        yield from (config / "projects" / encoded(project) / "memory" for project in projects)


@dataclass(frozen=True)
class LaunchFiles:
    """The instruction files that are loaded at launch, and so again after a compaction."""

    project: str

    def __call__(self, path: str) -> bool:
        """Whether a file is one of them. Nested files wait for a matching read."""
        project = absolute(self.project, "")
        folder, _, name = absolute(path, project).rpartition("/")
        folder = folder.removesuffix("/.claude")
        return name in ("CLAUDE.md", "CLAUDE.local.md") and (folder == project or is_under(project, folder))
