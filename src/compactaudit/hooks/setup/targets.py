"""The two places that can be installed into."""

import os
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.claude_code.locate import config_folders
from compactaudit.system.checkouts import find_checkout


class Target(NamedTuple):
    """A settings file, and the folder of Claude Code's that it is in."""

    settings: Path
    option: str
    """What follows `install` and `uninstall` to name it."""

    @property
    def folder(self) -> Path:
        """Claude Code's folder."""
        return self.settings.parent

    @property
    def skill(self) -> Path:
        """The skill's file."""
        return self.folder / "skills" / "compactaudit" / "SKILL.md"

    @property
    def folders(self) -> tuple[Path, ...]:
        """The folders that an install may have to make, the innermost first."""
        return (self.skill.parent, self.skill.parent.parent, self.folder)


def user_target() -> Target:
    """The user's settings, which hold in every project."""
    return Target(config_folders()[0].absolute() / "settings.json", option="")


def project_target() -> Target | None:
    """The local settings of the project that the current folder is in. The home folder is no project."""
    checkout = find_checkout(Path.cwd())
    for root in (checkout and checkout.root, Path.cwd()):
        if root and not _is_home(root):
            return Target(root / ".claude" / "settings.local.json", option=" --project")
    return None


def _is_home(folder: Path) -> bool:
    own = (Path.home() / ".claude", user_target().folder)
    return os.path.realpath(folder / ".claude") in map(os.path.realpath, own)
