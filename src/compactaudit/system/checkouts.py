"""Finds git repositories and their worktrees on disk, without running git."""

import os
from pathlib import Path
from typing import NamedTuple

_OTHER_SYSTEMS = {
    ".bzr": "Bazaar",
    ".fslckout": "Fossil",
    ".hg": "Mercurial",
    ".jj": "Jujutsu",
    ".pijul": "Pijul",
    ".sl": "Sapling",
    ".svn": "Subversion",
}


class Checkout(NamedTuple):
    """A repository as seen from one folder."""

    git_dir: Path
    """The folder that holds the objects and refs. All worktrees of a repository share it."""
    root: Path | None
    """The top of the working tree, or `None` for a bare repository."""

    @property
    def main_root(self) -> Path:
        """The top of the main working tree, or the bare repository itself."""
        return self.git_dir.parent if self.git_dir.name == ".git" else self.root or self.git_dir

    def worktrees(self) -> list[Path]:
        """Every working tree that git remembers, deleted ones included, the main one first."""
        pointers = sorted(self.git_dir.glob("worktrees/*/gitdir"))
        linked = [target.parent for pointer in pointers if (target := _pointed_at(pointer))]
        return list(dict.fromkeys([self.main_root, self.root or self.main_root, *linked]))


def find_checkout(folder: Path) -> Checkout | None:
    """The repository that a folder is in, if any."""
    folder = Path(os.path.realpath(folder))
    for candidate in (folder, *folder.parents):
        dot_git = candidate / ".git"
        git_dir = _pointed_at(dot_git) if os.path.isfile(dot_git) else dot_git
        if git_dir and _is_git_dir(shared := _pointed_at(git_dir / "commondir") or git_dir):
            return Checkout(shared, candidate)
        if (store := _jujutsu_store(candidate)) and _is_git_dir(store):
            return Checkout(store, candidate)
        if _is_git_dir(candidate):
            return Checkout(candidate, candidate.parent if candidate.name == ".git" else None)
    return None


def other_version_control(folder: Path) -> str | None:
    """The system other than git that a folder is under, if any."""
    marks = ((above / mark, system) for above in (folder, *folder.parents) for mark, system in _OTHER_SYSTEMS.items())
    return next((system for mark, system in marks if os.path.exists(mark)), None)


def _jujutsu_store(folder: Path) -> Path | None:
    """Jujutsu keeps its commits in a git repository. A second workspace has a pointer in place of `repo`."""
    repo = folder / ".jj" / "repo"
    if not os.path.exists(repo):
        return None
    store = (_pointed_at(repo) or repo) / "store"
    return _pointed_at(store / "git_target") or store / "git"


def _is_git_dir(folder: Path) -> bool:
    return os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "objects")


def _pointed_at(file: Path) -> Path | None:
    """The path that one of git's one-line pointer files holds."""
    try:
        target = os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()
        return Path(os.path.realpath(file.parent / target))
    except (OSError, ValueError):
        return None
