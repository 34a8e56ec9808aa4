"""Finds Claude Code's folders, and the transcripts of the project that a folder is in."""

import os
import re
import string
import struct
import unicodedata
from pathlib import Path

from compactaudit.agents.claude_code.listing import project_of
from compactaudit.agents.projects import within_project
from compactaudit.errors import TranscriptError

_ENCODED_LIMIT = 200


def config_folders() -> list[Path]:
    """Claude Code's own folders, the current one first."""
    if configured := os.environ.get("CLAUDE_CONFIG_DIR"):
        return [Path(configured).expanduser()]
    xdg = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return list(dict.fromkeys([Path.home() / ".claude", xdg / "claude", Path.home() / ".config" / "claude"]))


def encoded(folder: str | Path) -> str:
    """The name that Claude Code files a launch folder under. It counts in UTF-16, so an emoji is two dashes."""
    data = unicodedata.normalize("NFC", str(folder)).encode("utf-16-le", "surrogatepass")
    units = [unit for (unit,) in struct.iter_unpack("<H", data)]
    name = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    return name if len(name) <= _ENCODED_LIMIT else f"{name[:_ENCODED_LIMIT]}-{_short_hash(units)}"


def _short_hash(units: list[int]) -> str:
    """Java's string hash, without its sign, in base 36."""
    value = 0
    for unit in units:
        value = (value * 31 + unit) % 2**32
    value = min(value, 2**32 - value)
    text = ""
    while value:
        value, digit = divmod(value, 36)
        text = (string.digits + string.ascii_lowercase)[digit] + text
    return text or "0"


def session_files(folder: Path | None = None) -> list[Path]:
    """The main transcripts of the project that `folder` is in, or of every project."""
    files = [
        path
        for config in config_folders()
        for path in config.glob("projects/*/*.jsonl")
        if not path.name.startswith("agent-")
    ]
    return _of_project(files, folder) if folder else files


def _of_project(files: list[Path], folder: Path) -> list[Path]:
    """The files whose session ran in the project. A folder's encoded name is lossy, so the records decide."""
    projects = {path: project for path in files if (project := _project(path))}
    inside = within_project(folder, projects.values())
    names = {encoded(folder.resolve()), os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")}
    return [
        path
        for path, project in projects.items()
        if project in inside
        # A moved project's sessions are filed under its new name, and their first records keep the old one.
        or (path.parent.name in names and (encoded(project) not in names or not os.path.isdir(project)))
    ]


def _project(path: Path) -> str:
    try:
        return project_of(path)
    except TranscriptError:
        return ""
