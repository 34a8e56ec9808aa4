"""Finds the repositories that a session worked in."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from compactaudit.conversation.activity import Activity
from compactaudit.errors import SourceError
from compactaudit.model import Kind, Progress
from compactaudit.names.matching import Name
from compactaudit.sources.git.history import History
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.runner import GitError
from compactaudit.sources.git.submodules import submodules
from compactaudit.sources.notes.places import is_note_path
from compactaudit.system.checkouts import Checkout, find_checkout, other_version_control
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute, is_scratch, is_under
from compactaudit.text.plain import first_few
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


@dataclass
class Found:
    """The repositories to search, and what keeps their answer from being complete."""

    repositories: list[Repository] = field(default_factory=list)
    doubt: str | None = None
    """Why the session's own repository may be missing from them."""
    gone: list[tuple[int, str]] = field(default_factory=list)
    """The same for each other one in which git ran, with the line from which that matters."""
    skipped: list[str] = field(default_factory=list)
    """Warnings about what is left out."""


def find_repositories(
    activity: Activity, names: Sequence[Name], named: Sequence[Path], opened: Repositories, progress: Progress
) -> Found:
    """The repositories that the user named, or else the session's own, with their submodules."""
    discovery = _Discovery(activity, names, opened, progress)
    if named:
        discovery.use(named)
    else:
        discovery.search()
    discovery.add_submodules()
    return discovery.found


class _Discovery:
    def __init__(self, activity: Activity, names: Sequence[Name], opened: Repositories, progress: Progress) -> None:
        self.found = Found()
        self.repositories = self.found.repositories
        self._activity, self._opened, self._progress = activity, opened, progress
        self._launch = next(iter(activity.cwds), "")
        # A repository made in a temporary folder is an experiment, unless the project itself is in one.
        self._is_temporary = is_scratch(self._launch, ())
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
            self.found.doubt = "None of the session's files or commits is in that repository. Pass the right --repo."
        if others := [folder for folder in self._git_folders() if not self._is_searched(folder)]:
            listed = first_few(others, 3)
            self.found.skipped.append(f"Skipped {len(others)} other folder(s) in which git ran: {listed}.")

    def _is_home(self, repository: Repository) -> bool:
        return any(absolute(str(root), "") in self._activity.cwds for root in repository.checkout.worktrees())

    def search(self) -> None:
        """Search the repositories of the session's folders and files, and of the folders that its commands reached."""
        activity = self._activity
        cwds = [cwd for cwd in activity.cwds if not is_scratch(cwd, activity.cwds)]
        files = activity.files if self._is_temporary else self._files
        folders = [path.rpartition("/")[0] for path in files if not is_note_path(path)]
        folders += [each for each in (*activity.git_folders, *activity.entered) if not self._is_experiment(each)]
        try:
            for folder in dict.fromkeys([*cwds, *folders]):
                if _exists(folder) and (checkout := find_checkout(Path(folder))) and not self._has(checkout):
                    self._add(self._open(checkout))
            for gone in [cwd for cwd in cwds if not _exists(cwd)] if cwds else [""]:
                if not self._is_accounted_for(gone) and not self._find_again(gone):
                    where = f"The session's folder {gone} is not here" if gone else "The transcript names no folder"
                    self._doubt(f"{where}, and no repository was found for it. Pass --repo.")
        except GitError as error:
            self._doubt(str(error))
        for cwd in filter(_exists, cwds):
            if not find_checkout(Path(cwd)) and (system := other_version_control(Path(cwd))):
                self._doubt(f"{cwd} is under {system}, whose history cannot be read.")
        for folder in self._git_folders():
            if not _exists(folder) and not self._is_searched(folder):
                reason = clean(f"Git ran in {folder}, which is not here. Pass each repository as --repo.")
                self.found.gone.append((activity.git_folders[folder], reason))

    def add_submodules(self) -> None:
        """Search the submodules that have been fetched, theirs too, and count the others."""
        n_missing = 0
        for repository in self.repositories:
            for checkout in submodules(repository.checkout, repository.history):
                try:
                    if checkout and not self._has(checkout):
                        self._add(self._open(checkout))
                except GitError:
                    checkout = None
                n_missing += checkout is None
        if n_missing:
            self.found.skipped.append(f"Skipped {n_missing} submodule(s) that have not been fetched or cannot be read.")

    def _doubt(self, reason: str) -> None:
        self.found.doubt = self.found.doubt or reason

    def _is_experiment(self, folder: str) -> bool:
        return is_scratch(folder, self._activity.cwds) and not self._is_temporary

    def _git_folders(self) -> list[str]:
        """Where git ran, other than in the session's own folders."""
        activity = self._activity
        return [each for each in activity.git_folders if each not in activity.cwds and not self._is_experiment(each)]

    def _is_searched(self, folder: str) -> bool:
        """Whether a folder lay in a repository that has been found, or was a worktree whose commits are in one."""
        made = [each.hash for each in self._activity.commits if each.folder == folder]
        return any(
            each.relative(folder + "/") is not None or any(map(each.history.has, made)) for each in self.repositories
        )

    def _is_accounted_for(self, gone: str) -> bool:
        """Whether a missing folder lay inside a repository already found, or was only passed through."""
        if self._is_covered(gone):
            return True
        launch = self._launch
        return gone != launch and (is_under(gone, launch) or not any(is_under(path, gone) for path in self._files))

    def _is_covered(self, folder: str) -> bool:
        """Whether a folder lay in a repository that is there, or that has the session's paths or hashes."""
        is_there = _exists(folder)
        return any(
            each.relative(folder + "/") is not None for each in self.repositories if is_there or each.is_familiar
        )

    def _find_again(self, gone: str) -> bool:
        parent = next((folder for folder in Path(gone).parents if _exists(folder.as_posix())), None)
        # Once the session's own repository is found, the answer must not depend on where the command is run.
        current = None if self._is_covered(self._launch) else Path.cwd()
        for folder in filter(None, [parent, current]):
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
