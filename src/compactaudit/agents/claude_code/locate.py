"""Finds Claude Code's folders, and the transcripts of the project that a folder is in."""

import os
import re
import unicodedata
from pathlib import Path

from compactaudit.agents.claude_code.listing import project_of
from compactaudit.errors import TranscriptError
from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.paths import absolute, is_under

_ENCODED_LIMIT = 200


def config_folders() -> list[Path]:
    """Claude Code's own folders, the current one first."""
    if configured := os.environ.get("CLAUDE_CONFIG_DIR"):
        return [Path(configured).expanduser()]
    xdg = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return list(dict.fromkeys([Path.home() / ".claude", xdg / "claude", Path.home() / ".config" / "claude"]))


def encoded(folder: str | Path) -> str:
    """The name that Claude Code files a launch folder under, without the hash that it adds to a long one."""
    return re.sub("[^A-Za-z0-9]", "-", unicodedata.normalize("NFC", str(folder)))[:_ENCODED_LIMIT]


def session_files(folder: Path | None = None) -> list[Path]:
    """The main transcripts of the project that `folder` is in, or of every project."""
    files = [
        path
        for config in config_folders()
        for path in config.glob("projects/*/*.jsonl")
        if not path.name.startswith("agent-")
    ]
    return _of_project(files, folder) if folder else files


def _comparable(folder: str | Path) -> str:
    path = absolute(str(folder), "")
    return path if os.path.normcase("A") == "A" else path.lower()


def _of_project(files: list[Path], folder: Path) -> list[Path]:
    """The files whose session ran in the project. A folder's encoded name is lossy, so the records decide."""
    folder = folder.resolve()
    checkout = _project_checkout(folder)
    projects = {path: project for path in files if (project := _project(path))}
    if checkout:
        roots = [_comparable(root) for root in checkout.worktrees()]
    else:
        # Without git, the project is the nearest folder at or above this one that a session was started in.
        launched = set(projects.values())
        above = [_comparable(each) for each in (folder, *folder.parents) if each == folder or each != Path.home()]
        roots = [next((each for each in above if each in launched), above[0])]
    belongs = {project: _belongs(project, roots, bool(checkout)) for project in set(projects.values())}
    names = {encoded(folder), os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")}
    return [
        path
        for path, project in projects.items()
        if belongs[project]
        # A moved project's sessions are filed under its new name, and their first records keep the old one.
        or (path.parent.name in names and (encoded(project) not in names or not os.path.isdir(project)))
    ]


def _project_checkout(folder: Path) -> Checkout | None:
    """The folder's repository. One that spans the home folder holds dotfiles, and is no project."""
    checkout = find_checkout(folder)
    return None if checkout and checkout.root == Path.home().resolve() else checkout


def _project(path: Path) -> str:
    try:
        return _comparable(cwd) if (cwd := project_of(path)) else ""
    except TranscriptError:
        return ""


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
        if re.search(rf"/{name}[-._]worktrees?/|/\.?worktrees/{name}/", project):
            return True
    return any(project == root or is_under(project, root) for root in roots)
