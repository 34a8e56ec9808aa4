"""Where people and their agents keep notes."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from compactaudit.agents.notes import MEMORY_PATH, NESTED_FILES, NOTE_FOLDERS, imported_files
from compactaudit.agents.sessions import INSTRUCTION_FILES, note_places
from compactaudit.text.paths import is_under

_FILES = (*INSTRUCTION_FILES, "DECISIONS.md")
_FOLDERS = (*NOTE_FOLDERS, "docs/adr", "docs/decisions")
_NOTE_PATH = re.compile(
    rf"(?:^|/)(?:(?:{'|'.join(map(re.escape, _FILES))})$|(?:{'|'.join(map(re.escape, _FOLDERS))})/)"
    rf"|{MEMORY_PATH}|^(?:/root|(?:[A-Z]:)?/(?:home|Users)/[^/]+)/\.agents/(?!sessions/|\.state/)"
)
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
        yield from (folder / name for name in (*_FILES, *NESTED_FILES, *_FOLDERS))


def nested_places(files: Iterable[str], roots: Sequence[str]) -> Iterator[Path]:
    """The instruction files that may stand between a project's top and the files that the session touched."""
    folders = {folder for file in files if any(is_under(file, root) for root in roots) for folder in Path(file).parents}
    for folder in sorted(folders):
        if any(is_under(folder.as_posix(), root) for root in roots):
            yield from (folder / name for name in INSTRUCTION_FILES)


def with_imports(places: Sequence[Path]) -> Iterator[Path]:
    """These places, and the files that the instructions among them take in."""
    yield from places
    yield from imported_files(places)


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
