"""Finds transcripts: by file, by id, or by the project that a folder is in."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from compactaudit.checkouts import Checkout, find_checkout
from compactaudit.errors import TranscriptError
from compactaudit.matching.paths import absolute, is_under
from compactaudit.model import Session
from compactaudit.transcript.listing import describe, project_of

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
    """The main transcripts of the project that `folder` is in, or of every project. The newest comes first."""
    files = [
        path
        for config in config_folders()
        for path in config.glob("projects/*/*.jsonl")
        if not path.name.startswith("agent-")
    ]
    return sorted(_of_project(files, folder) if folder else files, key=lambda path: (-_modified(path), path))


def list_sessions(folder: Path | None = None) -> Iterator[Session]:
    """The readable sessions of the project that `folder` is in, or of every project. The newest comes first."""
    for path in session_files(folder):
        with suppress(TranscriptError):
            yield describe(path)


def find_session(session: str | Path | None = None, *, compacted: bool = True) -> Path:
    """The transcript for a file name, a session id or its prefix, or else the current project's newest session."""
    if session is None:
        return _newest(Path.cwd(), compacted)
    path = Path(os.path.expanduser(session))
    if os.path.isdir(path):
        raise TranscriptError(f"{path} is a folder. Pass one transcript, or run `compactaudit survey` on the folder.")
    if os.path.exists(path):
        return path
    if path.suffix or len(path.parts) != 1:
        raise TranscriptError(f"No such file: {path}. Run `compactaudit list` to see this project's sessions.")
    wanted = str(session).lower()
    files = session_files()
    if wanted.startswith("agent-"):
        files = [file for config in config_folders() for file in sorted(config.glob("projects/**/agent-*.jsonl"))]
    # The same session can be filed under two projects. The newer copy is the live one.
    matches = {file.stem.lower(): file for file in reversed(files) if file.stem.lower().startswith(wanted)}
    if wanted in matches or len(matches) == 1:
        return matches.get(wanted) or matches.popitem()[1]
    if matches:
        listed = ", ".join(sorted(matches)[:3]) + (", …" if len(matches) > 3 else "")
        raise TranscriptError(f"'{session}' is ambiguous: {len(matches)} ids start so ({listed}). Give more of the id.")
    raise TranscriptError(f"No file or session id matches '{session}'. Run `compactaudit list --all-projects`.")


def _newest(folder: Path, compacted: bool) -> Path:
    n_sessions = 0
    for session in list_sessions(folder):
        if session.compactions or not compacted:
            return session.path
        n_sessions += 1
    if n_sessions:
        raise TranscriptError(
            f"None of this project's {n_sessions} session(s) has a compaction. "
            "Run `compactaudit list --all-projects` to see the others."
        )
    raise TranscriptError(
        f"No Claude Code session was found for {folder}. Run this in your project's folder, pass a transcript, "
        "or try `compactaudit list --all-projects`."
    )


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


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
