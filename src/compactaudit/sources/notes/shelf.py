"""Gathers every note that an audit looks in: the files as they are now, and the versions that git has."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import SourceError
from compactaudit.model import Place, Progress
from compactaudit.sources.copies import is_copy
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.history import History, as_datetime
from compactaudit.sources.git.index import Doc
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.runner import LARGEST_FILE, GitError
from compactaudit.sources.notes.places import PATH_PATTERNS, files_in, is_left_out, is_note_path
from compactaudit.sources.notes.versions import Versions
from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.paths import absolute, is_under

_TEXT_ENDINGS = (".md", ".markdown", ".txt", ".rst", ".org")


class Note(NamedTuple):
    """One text of one note: a committed version, a file as it is now, or both."""

    path: str
    data: bytes
    version: Doc | None = None
    versions: Versions | None = None
    modified: datetime | None = None
    """Set for a file as it is now."""


class Shelf:
    """The notes of one session."""

    def __init__(self, places: Iterable[Path], opened: Repositories, progress: Progress) -> None:
        self._places = list({os.path.realpath(place): None for place in places if os.path.exists(place)})
        self._folders = [absolute(place, "") for place in self._places if os.path.isdir(place)]
        self._opened, self._progress = opened, progress
        self._unreadable: list[str] = []
        self.looked: list[Place] = []

    @property
    def warnings(self) -> list[str]:
        """What could not be read."""
        paths = self._unreadable
        listed = ", ".join(paths[:3]) + (", …" if paths[3:] else "")
        return (
            [f"Skipped {len(paths)} note(s) that are unreadable, over 4 MiB or not UTF-8: {listed}."] if paths else []
        )

    def holds_path(self, path: str) -> bool:
        """Whether a file with this absolute path is a note."""
        folder = next((folder for folder in self._folders if is_under(path, folder)), None)
        return not is_left_out(path[len(folder) + 1 :]) if folder else is_note_path(path)

    def is_note_in(self, checkout: Checkout, path: str) -> bool:
        """Whether a repository's file lies among the notes."""
        inside = absolute(path, absolute(str(checkout.root), "")) if checkout.root else ""
        return is_note_path(path) or any(is_under(inside, folder) for folder in self._folders)

    def notes(self, code: Sequence[Repository], times: Sequence[float]) -> list[Note]:
        """Every text that may have stood at any of these times, and every file as it is now."""
        groups: dict[Checkout | None, list[str]] = {repository.checkout: [] for repository in code}
        for place in self._places:
            groups.setdefault(
                find_checkout(Path(place if os.path.isdir(place) else os.path.dirname(place))), []
            ).append(place)
        own = {repository.checkout.git_dir for repository in code}
        notes: list[Note] = []
        for checkout, places in groups.items():
            files = [note for place in places for note in self._files(place)]
            if checkout and (history := self._history(checkout)):
                paths = self._tracked(history, checkout, places, checkout.git_dir in own)
                versions = Versions(history.index.versions(paths))
                files = _with_versions(files, history, checkout, versions, times)
                if len(versions):
                    detail = f"{len(versions):,} note(s) under git, read as of that time"
                    self.looked.append(Place("notes", str(checkout.root or checkout.git_dir), detail))
            notes += files
        # A listing only points at the note that says it, so the note is cited first.
        return sorted(notes, key=lambda note: note.path.rpartition("/")[2].startswith(("MEMORY.md", "index-")))

    def _history(self, checkout: Checkout) -> History | None:
        try:
            return self._opened.history(checkout, self._progress)
        except GitError:
            return None

    def _tracked(self, history: History, checkout: Checkout, places: list[str], is_code: bool) -> list[str]:
        paths = list(filter(is_note_path, history.index.paths_like(PATH_PATTERNS))) if is_code else []
        for place in places:
            inner = Path(os.path.relpath(place, checkout.root or checkout.git_dir)).as_posix()
            start = "" if inner == "." else inner + "/"
            inside = history.index.paths_like([start.replace("[", "[[]") + "*"])
            paths += [inner, *(path for path in inside if not is_left_out(path[len(start) :]))]
        return paths

    def _files(self, place: str) -> Iterator[Note]:
        n_read = 0
        checkout = find_checkout(Path(place))
        for path in () if checkout and not checkout.root else files_in(Path(place), self._unreadable):
            try:
                with open(path, "rb") as file:
                    status = os.fstat(file.fileno())
                    data = file.read() if status.st_size <= LARGEST_FILE else b"\0"
            except OSError:
                self._unreadable.append(path)
                continue
            if b"\0" not in data[:8000]:
                n_read += 1
                yield Note(absolute(path, ""), data, modified=as_datetime(status.st_mtime))
            elif path.lower().endswith(_TEXT_ENDINGS):
                self._unreadable.append(path)
        self.looked.append(Place("notes", place, f"{n_read:,} file(s)"))


def named_notes(folder: Path) -> Path:
    """The place that a `--notes` names."""
    if not os.path.exists(folder):
        raise SourceError(f"--notes {folder} does not exist. Pass a folder of notes.")
    return folder


def is_evidence(note: Note) -> bool:
    """Whether a note is more than a copy of a conversation."""
    return not is_copy(note.path, note.data, os.path.exists)


def _with_versions(
    files: list[Note], history: History, checkout: Checkout, versions: Versions, times: Sequence[float]
) -> list[Note]:
    """Add the committed versions, and tie each file to the commit that has its text."""
    root = absolute(str(checkout.root or checkout.git_dir), "")
    algorithm = "sha256" if any(len(blob) == 64 for _, blob in versions.first) else "sha1"
    tied: dict[tuple[str | None, bytes], Note] = {}
    notes = []
    for note in files:
        path = note.path[len(root) + 1 :]
        # Git may have converted the line endings on the way out.
        for data in dict.fromkeys([note.data, note.data.replace(b"\r\n", b"\n")]):
            blob = (
                hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest().encode()
            )
            if first := versions.first.get((path, blob)):
                tied[path, blob] = note._replace(version=first, versions=versions)
                break
        else:
            notes.append(note)
    committed = []
    for doc in versions.standing(times):
        same = tied.get((doc.path, doc.blob))
        if not (same and same.version == doc) and not doc.unread:
            data = same.data if same else history.git.read(doc.blob) or b""
            committed.append(Note(f"{root}/{doc.path}", b"" if b"\0" in data[:8000] else data, doc, versions))
    return [*committed, *tied.values(), *notes]
