"""The skill that tells the agent to search. Its last line is a checksum, which shows whether anyone has edited it."""

import hashlib
import os
import shlex
from enum import Enum, auto
from importlib.resources import files
from pathlib import Path

from compactaudit.hooks.setup.settings import PYTHON_ARGUMENTS
from compactaudit.system.files import write_whole


class SkillState(Enum):
    """What is at the skill's path."""

    MISSING = auto()
    CURRENT = auto()
    OUTDATED = auto()
    """Ours and unedited, but from another release or another copy of the program."""
    EDITED = auto()
    """Somebody's work, which is never replaced or deleted."""


def skill_state(path: Path, python: str) -> SkillState:
    """What is at the skill's path, for the program that this interpreter runs."""
    if not os.path.lexists(path):
        return SkillState.MISSING
    content = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    if content == _content(python):
        return SkillState.CURRENT
    body = b"".join(content.splitlines(keepends=True)[:-1])
    return SkillState.OUTDATED if content == _signed(body) else SkillState.EDITED


def write_skill(path: Path, python: str) -> None:
    """Write the skill."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, _content(python))


def _content(python: str) -> bytes:
    # The agent's shell is bash on Windows too.
    program = shlex.join([Path(python).as_posix(), *PYTHON_ARGUMENTS])
    template = files(__package__).joinpath("skill.md").read_text("utf-8")
    return _signed(f"{template.replace('{program}', program)}\n".encode(errors="replace"))


def _signed(body: bytes) -> bytes:
    checksum = hashlib.sha256(body).hexdigest()[:12]
    return body + f"<!-- Written by compactaudit install, which leaves an edited copy alone. {checksum} -->\n".encode()
