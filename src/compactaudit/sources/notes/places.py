"""Where people and their agents keep notes."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from compactaudit.agents.sessions import INSTRUCTION_FILES, note_places
from compactaudit.text.paths import is_under

_FILES = (*INSTRUCTION_FILES, "DECISIONS.md")
_FOLDERS = (".claude/rules", ".claude/plans", "docs/adr", "docs/decisions")
_NOTE_PATH = re.compile(
    rf"(?:^|/)(?:(?:{'|'.join(map(re.escape, _FILES))})$|(?:{'|'.join(map(re.escape, _FOLDERS))})/)"
    r"|/projects/(?:[A-Z]-)?-[^/]+/memory/|^(?:/root|(?:[A-Z]:)?/(?:home|Users)/[^/]+)/\.agents/(?!sessions/|\.state/)"
)
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]{1,200}\.(?:md|txt))\b")
_DEEPEST_IMPORT = 4
_NEVER_NOTES = re.compile(r"^sessions/|(?:^|/)(?:\.git|\.state|\.specstory|\.obsidian|\.trash|node_modules)/")

PATH_PATTERNS = (*(f"*{name}" for name in _FILES), *(f"*{folder}/*" for folder in _FOLDERS))
"""Globs that cover the notes in any repository."""


@lru_cache(maxsize=1 << 12)
def is_note_path(path: str) -> bool:
    """Whether a file is a note wherever it lies."""
    return bool(_NOTE_PATH.search(path))


def is_left_out(relative: str) -> bool:
    """Whether a path inside a notes folder is a chat archive or bookkeeping."""
    return bool(_NEVER_NOTES.search(relative))


def project_places(folders: Iterable[Path]) -> Iterator[Path]:
    """The notes that may stand in a project's folders."""
    for folder in folders:
        yield from (folder / name for name in (*_FILES, ".claude/CLAUDE.md", *_FOLDERS))


def nested_places(files: Iterable[str], roots: Sequence[str]) -> Iterator[Path]:
    """The instruction files that may stand between a project's top and the files that the session touched."""
    folders = {folder for file in files if any(is_under(file, root) for root in roots) for folder in Path(file).parents}
    for folder in sorted(folders):
        if any(is_under(folder.as_posix(), root) for root in roots):
            yield from (folder / name for name in INSTRUCTION_FILES)


def with_imports(places: Iterable[Path], depth: int = _DEEPEST_IMPORT) -> Iterator[Path]:
    """Each place, and the files that an instruction file among them takes in with `@path`."""
    for place in places:
        yield place
        if depth and (depth < _DEEPEST_IMPORT or place.name in INSTRUCTION_FILES) and os.path.isfile(place):
            with suppress(OSError), place.open(encoding="utf-8", errors="replace") as file:
                named = dict.fromkeys(_IMPORT.findall(file.read(1 << 18)))
                imported = [place.parent / os.path.expanduser(name) for name in named]
                yield from with_imports(filter(os.path.isfile, imported), depth - 1)


def own_places(transcript: Path, projects: Iterable[str]) -> Iterator[Path]:
    """The notes that this machine's user keeps outside these project folders."""
    projects = list(projects)
    yield from note_places(transcript, projects)
    for project in filter(os.path.isdir, projects):
        yield from (above / name for above in Path(project).parents for name in INSTRUCTION_FILES)
    yield wiki_home()


def wiki_home() -> Path:
    """Where receipts-wiki keeps this user's notes."""
    return Path(os.environ.get("RECEIPTS_WIKI_HOME") or Path.home() / ".agents")


def files_in(place: Path, unreadable: list[str]) -> Iterator[str]:
    """The regular files at or under a place. Links are followed, each folder once. Failures go in `unreadable`."""
    if os.path.isfile(place):
        yield str(place)
        return
    seen = set()
    waiting = [(str(place), "")]
    while waiting:
        folder, relative = waiting.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            unreadable.append(folder)
            continue
        for entry in entries:
            with suppress(OSError):
                if entry.is_file():
                    yield entry.path
                elif entry.is_dir() and not is_left_out(inner := f"{relative}{entry.name}/"):
                    waiting.append((entry.path, inner))
