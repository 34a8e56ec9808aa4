"""Reads the settings that say where notes are."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from compactaudit.agents.claude_code.locate import config_folders
from compactaudit.agents.values import as_dict

_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
_LARGEST_SETTINGS = 4 << 20


def managed_folder() -> Path:
    """Where an organisation puts the settings and instructions for every user of this machine."""
    return Path(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code"))


def setting_values(key: str, project: Path) -> Iterator[object]:
    """A setting's value in each file that has it, the one that wins first."""
    files = [
        *sorted(managed_folder().glob("managed-settings.d/*.json"), reverse=True),
        managed_folder() / "managed-settings.json",
        project / ".claude/settings.local.json",
        project / ".claude/settings.json",
        *(config / "settings.json" for config in config_folders()),
    ]
    for path in filter(os.path.isfile, files):
        with suppress(OSError, orjson.JSONDecodeError), path.open("rb") as file:
            settings = as_dict(orjson.loads(file.read(_LARGEST_SETTINGS).removeprefix(b"\xef\xbb\xbf")))
            if key in settings:
                yield settings[key]


def folder_setting(key: str, project: Path) -> list[Path]:
    """The folder that a setting names, if one does. One that holds the project or the home folder is not taken."""
    for value in setting_values(key, project):
        if isinstance(value, str) and value and "\0" not in value:
            folder = Path(os.path.realpath(project / os.path.expanduser(value)))
            too_wide = any(Path(os.path.realpath(each)).is_relative_to(folder) for each in (project, Path.home()))
            return [] if too_wide else [folder]
    return []
