"""Where Claude Code looks for instructions, memory and plans, and which of them it loads at launch."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from compactaudit.agents.claude_code.imports import imported_by, read_text
from compactaudit.agents.claude_code.locate import config_folders, encoded
from compactaudit.agents.claude_code.settings import folder_setting, managed_folder, setting_values
from compactaudit.agents.values import as_list, as_text
from compactaudit.system.checkouts import find_checkout
from compactaudit.text.markdown import frontmatter
from compactaudit.text.paths import absolute

INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
NESTED_FILES = (".claude/CLAUDE.md",)
"""The instruction files that lie in a folder of their own inside a project."""
NOTE_FOLDERS = (".claude/rules", ".claude/plans")
MEMORY_PATH = r"/projects/(?:[A-Z]-)?-[^/]+/memory/"
"""A pattern found in the path of an auto memory's note, on any machine."""

_LAUNCH_FILES = ("CLAUDE.md", "CLAUDE.local.md", *NESTED_FILES)
_PATH_SCOPED = re.compile(r"^paths\s*:", re.MULTILINE)
_MEMORY_LINES, _MEMORY_BYTES = 200, 25_000


def own_places(transcript: Path, projects: Sequence[str]) -> Iterator[Path]:
    """The notes that Claude Code keeps for these project folders, beyond the usual files in them."""
    yield transcript.parent / "memory"
    yield from _shared_instructions()
    yield from (config / "plans" for config in config_folders())
    for project in map(Path, projects):
        yield from folder_setting("autoMemoryDirectory", project)
        yield from _default_memory(project)
        yield from folder_setting("plansDirectory", project)
        if os.path.isdir(project):
            yield from (above / name for above in project.parents for name in (*NESTED_FILES, ".claude/rules"))


def imported_files(places: Sequence[Path]) -> list[Path]:
    """The files that the instruction files and rules among these places import."""
    files = [place for place in places if place.name in INSTRUCTION_FILES]
    files += [rule for place in places if place.name == "rules" for rule in _rules_in(place)]
    return imported_by(files)


def _shared_instructions() -> Iterator[Path]:
    """The organisation's and the user's own files and folders of rules, which every project gets."""
    yield from (managed_folder() / name for name in ("CLAUDE.md", ".claude/rules"))
    yield from (config / name for config in config_folders() for name in ("CLAUDE.md", "rules"))


def _default_memory(project: Path) -> list[Path]:
    return [config / "projects" / encoded(project) / "memory" for config in config_folders()]


def _rules_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("**/*.md")) if os.path.isdir(folder) else []


@dataclass(frozen=True)
class LaunchFiles:
    """The instruction files that are loaded at launch, and so again after a compaction.

    A nested CLAUDE.md and a rule with `paths` are not among them: they wait until a matching file is read.
    """

    project: str

    def __call__(self, path: str) -> bool:
        """Whether all of a file is loaded, given its absolute path or its path in the project."""
        return _comparable(absolute(path, self.project)) in self._paths

    @cached_property
    def _paths(self) -> set[str]:
        project = Path(self.project)
        folders = [project, *project.parents]
        places = [folder / name for folder in folders for name in (*_LAUNCH_FILES, ".claude/rules")]
        places += _shared_instructions()
        files = [place for place in places if place.name != "rules"]
        rules = [rule for place in places if place.name == "rules" for rule in _rules_in(place)]
        files += [rule for rule in rules if not _PATH_SCOPED.search(frontmatter(read_text(rule)).text)]
        excluded = [as_text(each) for value in setting_values("claudeMdExcludes", project) for each in as_list(value)]
        files = [file for file in files if not any(fnmatch(file.as_posix(), pattern) for pattern in excluded)]
        return {_comparable(str(file)) for file in [*files, *imported_by(files), *self._memory_indexes()]}

    def _memory_indexes(self) -> Iterator[Path]:
        """The auto memory's index, unless it is so long that its end is not loaded."""
        project = Path(self.project)
        checkout = find_checkout(project) if os.path.isdir(project) else None
        default = _default_memory(checkout.main_root if checkout else project)
        for folder in folder_setting("autoMemoryDirectory", project) or default:
            text = read_text(folder / "MEMORY.md").strip()
            if text.count("\n") < _MEMORY_LINES and len(text.encode()) <= _MEMORY_BYTES:
                yield folder / "MEMORY.md"


def _comparable(path: str) -> str:
    return os.path.normcase(os.path.realpath(absolute(path, "")))
