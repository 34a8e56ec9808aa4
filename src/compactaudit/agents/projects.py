"""Which of the folders that sessions were started in belong to one project."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.paths import absolute, is_under


def within_project(folder: Path, launched: Iterable[str]) -> set[str]:
    """Those of the recorded launch folders that are part of the project that `folder` is in."""
    folder = folder.resolve()
    comparable = {each: _comparable(each) for each in set(launched) if each}
    checkout = _project_checkout(folder)
    if checkout:
        roots = [_comparable(root) for root in checkout.worktrees()]
    else:
        # Without git, the project is the nearest folder at or above this one that a session was started in.
        above = [_comparable(each) for each in (folder, *folder.parents) if each == folder or each != Path.home()]
        roots = [next((each for each in above if each in comparable.values()), above[0])]
    return {each for each, project in comparable.items() if _belongs(project, roots, has_git=bool(checkout))}


def sessions_within(folder: Path | None, launched: Mapping[Path, str]) -> list[Path]:
    """Of sessions and their launch folders, those of the project that `folder` is in. Without a folder, all."""
    if folder is None or not launched:
        return list(launched)
    inside = within_project(folder, launched.values())
    return [session for session, project in launched.items() if project in inside]


def _comparable(folder: str | Path) -> str:
    path = absolute(str(folder), "")
    return path if os.path.normcase("A") == "A" else path.lower()


def _project_checkout(folder: Path) -> Checkout | None:
    """The folder's repository. One that spans the home folder holds dotfiles, and is no project."""
    checkout = find_checkout(folder)
    return None if checkout and checkout.root == Path.home().resolve() else checkout


def _belongs(project: str, roots: list[str], has_git: bool) -> bool:
    if os.path.isdir(project):
        project = _comparable(os.path.realpath(project))
        own = _project_checkout(Path(project))
        if own and own.root:
            # A repository inside this folder is a project of its own.
            return has_git and _comparable(own.root) in roots
    elif has_git:
        # Git forgets a removed worktree. One that stood beside the project is known by its folder's name.
        name = re.escape(roots[0].rpartition("/")[2])
        if re.search(rf"/{name}[-._]worktrees?/|/\.?worktrees/(?:[^/]+/)?{name}(?:/|$)", project):
            return True
    return any(project == root or is_under(project, root) for root in roots)
