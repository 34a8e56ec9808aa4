"""Gathers every note that an audit looks in: the files as they are now, and the versions that git has."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from compactaudit.conversation.activity import Activity
from compactaudit.model import Options, Place, Progress
from compactaudit.sources.copies import is_copy
from compactaudit.sources.encodings import as_text
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.history import History, as_datetime
from compactaudit.sources.git.index import Doc
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.runner import LARGEST_FILE, GitError
from compactaudit.sources.notes.places import (
    PATH_PATTERNS,
    files_in,
    is_left_out,
    is_note_path,
    nested_places,
    own_places,
    project_places,
    with_imports,
)
from compactaudit.sources.notes.versions import Versions
from compactaudit.sources.query import Moment
from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.paths import absolute, is_under
from compactaudit.text.plain import first_few

_TEXT_ENDINGS = (".md", ".markdown", ".txt", ".rst", ".org")


class Note(NamedTuple):
    """One text of one note: a committed version, a file as it is now, or both."""

    path: str
    data: bytes
    version: Doc | None = None
    versions: Versions | None = None
    modified: datetime | None = None
    """Set for a file as it is now."""


class NotePlaces(NamedTuple):
    """The files and folders of notes that exist."""

    paths: list[str]
    folders: list[str]
    files: set[str]

    @classmethod
    def among(cls, places: Iterable[Path]) -> Self:
        """Those that exist, each once."""
        paths = list({os.path.realpath(place): None for place in places if os.path.exists(place)})
        folders = [absolute(path, "") for path in paths if os.path.isdir(path)]
        return cls(paths, folders, files={absolute(path, "") for path in paths}.difference(folders))

    def holds(self, path: str) -> bool:
        """Whether a file with this absolute path is a note."""
        folder = next((folder for folder in self.folders if is_under(path, folder)), None)
        return not is_left_out(path[len(folder) + 1 :]) if folder else is_note_path(path) or path in self.files

    def holds_committed(self, checkout: Checkout, path: str) -> bool:
        """Whether a repository's file lies among the notes."""
        inside = absolute(path, absolute(str(checkout.root), "")) if checkout.root else ""
        return is_note_path(path) or inside in self.files or any(is_under(inside, folder) for folder in self.folders)


class Notes(NamedTuple):
    """The notes of one session."""

    texts: list[Note]
    looked: list[Place]
    unreadable: list[str]

    @property
    def warnings(self) -> list[str]:
        """What could not be read."""
        paths = self.unreadable
        if not paths:
            return []
        listed = first_few(paths, 3)
        return [f"Skipped {len(paths)} note(s) that are unreadable, over 4 MiB or not text: {listed}."]


def session_places(
    transcript: Path, activity: Activity, repositories: Sequence[Repository], options: Options
) -> Iterator[Path]:
    """Everywhere that a session's notes may be."""
    roots = [each.checkout.root for each in repositories if each.checkout.root]
    cwds = list(activity.cwds)
    local_cwds = [Path(cwd) for cwd in cwds if options.own_notes and Path(cwd).is_absolute()]
    places = [*options.notes, *project_places([*roots, *local_cwds])]
    places += nested_places(activity.files, [absolute(str(root), "") for root in roots])
    if options.own_notes:
        places += own_places(transcript, [*cwds[:1], *(str(each.checkout.main_root) for each in repositories)])
        places += [Path(path) for path in sorted(activity.instruction_files) if Path(path).is_absolute()]
    return with_imports(places)


def gather_notes(
    places: NotePlaces, code: Sequence[Repository], moments: Iterable[Moment], opened: Repositories, progress: Progress
) -> Notes:
    """Every text that may have stood at any of these moments, and every file as it is now."""
    times = sorted({moment.time.timestamp() for moment in set(moments) if moment.time})
    groups: dict[Checkout | None, list[str]] = {repository.checkout: [] for repository in code}
    for path in places.paths:
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        groups.setdefault(find_checkout(Path(folder)), []).append(path)
    code_dirs = {repository.checkout.git_dir for repository in code}
    notes = Notes(texts=[], looked=[], unreadable=[])
    for checkout, paths in groups.items():
        files: list[Note] = []
        for path in paths:
            read = list(_read_files(path, notes.unreadable))
            notes.looked.append(Place("notes", path, f"{len(read):,} file(s)"))
            files += read
        if checkout and (history := _history(checkout, opened, progress)):
            tracked = _tracked(history, checkout, paths, is_code=checkout.git_dir in code_dirs)
            versions = Versions.of(history.index.versions(tracked))
            files = _with_versions(files, history, checkout, versions, times)
            if len(versions):
                detail = f"{len(versions):,} note(s) under git, read as of that time"
                notes.looked.append(Place("notes", str(checkout.root or checkout.git_dir), detail))
        notes.texts.extend(files)
    # A listing only points at the note that says it, so the note is cited first.
    notes.texts.sort(key=lambda note: note.path.rpartition("/")[2].startswith(("MEMORY.md", "index-")))
    return notes


def _history(checkout: Checkout, opened: Repositories, progress: Progress) -> History | None:
    try:
        return opened.history(checkout, progress)
    except GitError:
        return None


def _tracked(history: History, checkout: Checkout, places: list[str], is_code: bool) -> list[str]:
    paths = list(filter(is_note_path, history.index.paths_like(PATH_PATTERNS))) if is_code else []
    for place in places:
        inner = Path(os.path.relpath(place, checkout.root or checkout.git_dir)).as_posix()
        start = "" if inner == "." else inner + "/"
        inside = history.index.paths_like([start.replace("[", "[[]") + "*"])
        paths += [inner, *(path for path in inside if not is_left_out(path[len(start) :]))]
    return paths


def _read_files(place: str, unreadable: list[str]) -> Iterator[Note]:
    checkout = find_checkout(Path(place))
    if checkout and not checkout.root:
        return
    for path in files_in(Path(place), unreadable):
        try:
            with open(path, "rb") as file:
                status = os.fstat(file.fileno())
                data = as_text(file.read()) if status.st_size <= LARGEST_FILE else None
        except OSError:
            unreadable.append(path)
            continue
        if data is not None:
            yield Note(absolute(path, ""), data, modified=as_datetime(status.st_mtime))
        elif path.lower().endswith(_TEXT_ENDINGS):
            unreadable.append(path)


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
            data = same.data if same else history.file(doc.blob)
            committed.append(Note(f"{root}/{doc.path}", data, doc, versions))
    return [*committed, *tied.values(), *notes]
