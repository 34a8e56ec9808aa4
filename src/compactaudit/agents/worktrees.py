"""Tells when the work is in a git worktree other than the folder that the session was started in."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from compactaudit.conversation.commands import split_commands
from compactaudit.conversation.types import Block, Channel, Recorded
from compactaudit.model import Kind, Speaker
from compactaudit.system.checkouts import find_checkout
from compactaudit.text.paths import is_under, parts_of

_OPTIONS_WITH_VALUE = ("-b", "-B", "--reason")
_WORKTREES_FOLDER = re.compile(r"(?:.*[-._])?worktrees?")
_TELLING_NAME_LENGTH = 8


class Worktrees:
    """The worktrees that a session made, entered or left. Each is known by its folder's name."""

    def __init__(self, in_use: dict[str, bool] | None = None) -> None:
        self._in_use = in_use or {}

    def copy(self) -> "Worktrees":
        """What is known now."""
        return Worktrees(dict(self._in_use))

    def note(self, folder: str, in_use: bool) -> None:
        """Take in a worktree that was made or entered, or else removed or left."""
        for name in parts_of(folder)[-1:]:
            self._in_use[name] = in_use

    def note_command(self, command: str) -> None:
        """Take in a shell command line that succeeded."""
        for each in split_commands(command) if "worktree" in command else ():
            words = each.words
            if words[:1] == ["git"] and "worktree" in words[:-2]:
                verb, *rest = words[words.index("worktree") + 1 :]
                if verb in ("add", "remove"):
                    self.note(_first_operand(rest), in_use=verb == "add")

    def current(self, blocks: Sequence[Block], launched: str, cwd: str) -> Recorded | None:
        """The worktree that holds the last file changed in the project, or else the working folder."""
        if not blocks:
            return None
        last_changes: dict[PurePosixPath, int] = {}
        for block in reversed(blocks):
            if block.call and block.call.changes_file and block.channel is Channel.RESULT and not block.failed:
                last_changes.setdefault(PurePosixPath(block.call.path or "").parent, block.line)
        for folder, line in last_changes.items():
            if root := self._root(folder, launched):
                return _recorded(line, root)
            if is_under(f"{folder}/", launched):
                break
        root = self._root(PurePosixPath(cwd), launched)
        return _recorded(blocks[-1].line, root) if root else None

    def _root(self, folder: PurePosixPath, launched: str) -> PurePosixPath | None:
        """The worktree in use that a folder is in, unless the session was started there."""
        # The outermost comes first, because a package inside it often has the same name.
        for each in [*reversed(folder.parents), folder]:
            if not is_under(f"{launched}/", str(each)):
                in_use = self._in_use.get(each.name)
                if in_use or (in_use is None and _is_worktree(each)):
                    return each
        return None


def _first_operand(words: list[str]) -> str:
    for previous, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and previous not in _OPTIONS_WITH_VALUE:
            return word
    return ""


def _is_worktree(folder: PurePosixPath) -> bool:
    """Whether git's pointer file says so, or a folder that has gone stood where worktrees are kept."""
    if not os.path.isdir(folder):
        return bool(_WORKTREES_FOLDER.fullmatch(folder.parent.name))
    checkout = find_checkout(Path(folder)) if os.path.isfile(folder / ".git") else None
    return bool(checkout and checkout.main_root != checkout.root)


def _recorded(line: int, root: PurePosixPath) -> Recorded:
    # A name such as "3" or "fix" would be found anywhere.
    is_telling = len(root.name) >= _TELLING_NAME_LENGTH or "-" in root.name
    tail = [root.name] if is_telling else [f"{root.parent.name}{slash}{root.name}" for slash in "/\\"]
    return Recorded(line, Kind.OPEN, Speaker.TOOL, f"Worktree: the work is in {root}", (str(root), *tail))
