"""Checks that the commits and files that a note cites are real."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import SourceError
from compactaudit.sources.git.runner import Git
from compactaudit.sources.notes.places import wiki_home
from compactaudit.system.checkouts import Checkout, find_checkout

CANNOT_CHECK = "cannot-check"

_FILE_AND_LINE = re.compile(r"(?P<path>.*?)(?:(?:#L|:)(?P<line>\d{1,9})(?:-L?\d+)?|#[^/]*)?", re.DOTALL)


class Fault(NamedTuple):
    """What is wrong with a citation, or why that cannot be known."""

    code: str
    message: str


class Project:
    """The repositories and folders that cited commits and files are looked for in."""

    def __init__(self, notes: Path, repos: Sequence[Path]) -> None:
        found = [find_checkout(folder) if folder.is_dir() else None for folder in repos or (Path.cwd(), notes)]
        if repos and None in found:
            raise SourceError(f"{repos[found.index(None)]} is not a git repository. Pass another --repo.")
        self._checkouts = list(dict.fromkeys(filter(None, found)))
        self._folders = [notes, Path.cwd(), *(each.root for each in self._checkouts if each.root)]
        # A repository of notes alone cites other projects, so not finding something in it proves nothing.
        self._code = self._checkouts if repos else [each for each in self._checkouts if not _holds_notes_alone(each)]
        self._has_object = cache(self._look_up)

    def check_commit(self, commit: str) -> Fault | None:
        """Whether some repository has this commit."""
        if self._has_object(f"{commit}^{{commit}}"):
            return None
        if not self._code:
            return Fault(CANNOT_CHECK, f"No project's repository is known, so lint cannot check {commit}. Pass --repo.")
        if any((each.git_dir / "shallow").exists() for each in self._code):
            return Fault(CANNOT_CHECK, f"The clone is shallow, so lint cannot check {commit}. Fetch its history.")
        return Fault("missing-commit", f"There is no commit {commit} in {self._names()}.")

    def check_file(self, target: str, note: Path) -> Fault | None:
        """Whether a file exists and reaches the cited line. A relative path may start at the note or the project."""
        parts = _FILE_AND_LINE.fullmatch(target)
        name, line = (parts["path"], int(parts["line"] or 0)) if parts else (target, 0)
        candidates = [folder / os.path.expanduser(name) for folder in (note.parent, *self._folders)]
        if existing := [path for path in candidates if os.path.exists(path)]:
            if not line or any(not path.is_file() or _reaches(path, line) for path in existing):
                return None
            return Fault("missing-line", f"{name} has no line {line}.")
        if any(not each.root for each in self._checkouts) and self._has_object(f"HEAD:{name}"):
            return None
        if self._code or os.path.isabs(name):
            return Fault("missing-file", f"There is no file {name}.")
        return Fault(CANNOT_CHECK, f"No project's repository is known, so lint cannot check {name}. Pass --repo.")

    def _look_up(self, name: str) -> bool:
        answers = (
            Git(each.git_dir).run("cat-file", "--batch-check", given=f"{name}\n".encode()) for each in self._checkouts
        )
        return any(not answer.rstrip().endswith(b"missing") for answer in answers)

    def _names(self) -> str:
        return " or ".join(str(each.main_root) for each in self._code)


def _holds_notes_alone(checkout: Checkout) -> bool:
    home = Path(os.path.realpath(os.path.expanduser(wiki_home())))
    return checkout.root == home or (checkout.main_root / "memory" / "MEMORY.md").exists()


def _reaches(path: Path, line: int) -> bool:
    with path.open("rb") as file:
        return any(number >= line for number, _ in enumerate(file, 1))
