"""Finds the repositories that a session worked in."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.conversation.activity import Activity
from compactaudit.errors import SourceError
from compactaudit.model import Kind, Progress
from compactaudit.names.matching import Name
from compactaudit.sources.git.history import History
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.runner import GitError
from compactaudit.sources.notes.places import is_note_path
from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.paths import absolute, is_scratch, is_under
from compactaudit.text.words import word_set

_MANY_FILES = 5
_IN_ANY_PROJECT = word_set("""
    .gitignore AGENTS.md CHANGELOG.md CLAUDE.md Cargo.toml Dockerfile LICENSE Makefile README.md go.mod package.json
    pyproject.toml requirements.txt tsconfig.json
""")


class Repository(NamedTuple):
    """A repository, and where it stood when the session ran."""

    checkout: Checkout
    history: History
    roots: tuple[str, ...]
    """The longest first."""
    is_familiar: bool
    """Whether the transcript's paths or hashes are in it."""

    def relative(self, path: str) -> str | None:
        """A recorded path as the repository names it."""
        return next((path[len(root) + 1 :] for root in self.roots if is_under(path, root)), None)


def find_repositories(
    activity: Activity, names: Sequence[Name], named: Sequence[Path], opened: Repositories, progress: Progress
) -> tuple[list[Repository], str | None]:
    """The repositories that the user named, or else the session's own, and why one may be missing."""
    discovery = _Discovery(activity, names, opened, progress)
    if named:
        discovery.use(named)
    else:
        discovery.search()
    return discovery.repositories, discovery.doubt


class _Discovery:
    def __init__(self, activity: Activity, names: Sequence[Name], opened: Repositories, progress: Progress) -> None:
        self.repositories: list[Repository] = []
        self.doubt: str | None = None
        self._activity, self._opened, self._progress = activity, opened, progress
        # A repository made in a temporary folder is an experiment, unless the project itself is in one.
        self._is_temporary = is_scratch(next(iter(activity.cwds), ""), ())
        self._files = [path for path in activity.files if not is_scratch(path, activity.cwds)]
        self._hashes = [made.hash for made in activity.commits] + [n.text for n in names if n.kind is Kind.COMMIT]
        self._named = [n.text for n in names if n.kind is Kind.PATH and len(n.full) > 1]

    def use(self, folders: Iterable[Path]) -> None:
        """Search the repositories that the user named."""
        for folder in folders:
            self._add(self._open(named_checkout(folder)))
        # Files that the session made need not be in git yet. Those that it found there would be.
        n_found = sum(not self._activity.files[path][0].is_change for path in self._files if not is_note_path(path))
        if n_found >= _MANY_FILES and not any(each.is_familiar or self._is_home(each) for each in self.repositories):
            self.doubt = "None of the session's files or commits is in that repository. Pass the right --repo."

    def _is_home(self, repository: Repository) -> bool:
        return any(absolute(str(root), "") in self._activity.cwds for root in repository.checkout.worktrees())

    def search(self) -> None:
        """Search the repositories of the session's folders and files."""
        cwds = [cwd for cwd in self._activity.cwds if not is_scratch(cwd, self._activity.cwds)]
        files = self._activity.files if self._is_temporary else self._files
        folders = dict.fromkeys(path.rpartition("/")[0] for path in files if not is_note_path(path))
        try:
            for folder in [*cwds, *folders]:
                if _exists(folder) and (checkout := find_checkout(Path(folder))) and not self._has(checkout):
                    self._add(self._open(checkout))
            for gone in [cwd for cwd in cwds if not _exists(cwd)] if cwds else [""]:
                if not self._is_accounted_for(gone) and not self._find_again(gone):
                    where = f"The session's folder {gone} is not here" if gone else "The transcript names no folder"
                    self.doubt = self.doubt or f"{where}, and no repository was found for it. Pass --repo."
        except GitError as error:
            self.doubt = str(error)

    def _is_accounted_for(self, gone: str) -> bool:
        """Whether a missing folder lay inside a repository already found, or was only passed through."""
        if any(each.is_familiar and each.relative(gone + "/") is not None for each in self.repositories):
            return True
        launch = next(iter(self._activity.cwds), "")
        return gone != launch and (is_under(gone, launch) or not any(is_under(path, gone) for path in self._files))

    def _find_again(self, gone: str) -> bool:
        parent = next((folder for folder in Path(gone).parents if _exists(folder.as_posix())), None)
        for folder in filter(None, [parent, Path.cwd()]):
            if (checkout := find_checkout(folder)) and (repository := self._open(checkout)).is_familiar:
                self._add(repository)
                return True
        return False

    def _has(self, checkout: Checkout) -> bool:
        return any(each.checkout.git_dir == checkout.git_dir for each in self.repositories)

    def _add(self, repository: Repository) -> None:
        if not self._has(repository.checkout):
            self.repositories.append(repository)

    def _open(self, checkout: Checkout) -> Repository:
        history = self._opened.history(checkout, self._progress)
        files = self._files or [absolute(path, self._activity.cwd or "/") for path in self._named]
        votes = history.roots(files)
        here = {absolute(str(root), "") for root in checkout.worktrees()}
        roots = _likely_roots(votes, here, self._activity.cwds)
        found = [path for root in roots for path in votes[root]]
        n_inside = sum(any(is_under(path, root) for root in roots) for path in files)
        is_familiar = any(map(history.has, self._hashes)) or (
            not _IN_ANY_PROJECT.issuperset(found) and len(found) * 4 >= n_inside
        )
        return Repository(
            checkout, history, tuple(sorted(roots | here, key=lambda root: (-len(root), root))), is_familiar
        )


def _likely_roots(votes: dict[str, list[str]], here: set[str], cwds: Collection[str]) -> set[str]:
    """Where the repository stood. Paths that merely end as its files do may be a subfolder's or another project's."""
    best = max(votes, key=lambda root: len(votes[root]), default=None)
    # A lone README.md says little.
    roots = {root for root, paths in votes.items() if root == best or any("/" in path for path in paths)}
    worked_in = {root for root in roots if not cwds or any(is_under(cwd + "/", root) for cwd in cwds)}
    roots = worked_in | {root for root in roots if len(votes[root]) >= _MANY_FILES}
    outer = {root for root in here if any(is_under(cwd + "/", root) for cwd in cwds)} | roots & {best}
    return {root for root in roots if "worktree" in root or not any(is_under(root, each) for each in outer)}


def named_checkout(folder: Path) -> Checkout:
    """The repository that a `--repo` names."""
    if not os.path.isdir(folder):
        raise SourceError(f"--repo {folder} is not a folder. Pass the folder of a git repository.")
    if not (checkout := find_checkout(folder)):
        raise SourceError(f"--repo {folder} is not in a git repository. Pass a clone of the session's project.")
    return checkout


def _exists(folder: str) -> bool:
    # A Windows path is relative on other systems, and must not be looked for under the current folder.
    return os.path.isabs(folder) and os.path.isdir(folder)
