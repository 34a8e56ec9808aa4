"""What a tool call or a shell command plainly does, as far as its words show."""

import re
from collections.abc import Sequence

from compactaudit.conversation.commands import Command, split_commands
from compactaudit.conversation.types import Call
from compactaudit.text.paths import is_scratch

_CHANGES_CHECKOUT = re.compile(
    r"\bgit (?:-C \S+ )?(?:add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore"
    r"|revert|rm|stash(?! list| show)|switch)(?![\w-])"
)
_SAME_FLAG = {"-f": "--force"}


def changes_something(call: Call) -> bool:
    """Whether a call changes a file of the project, or git's state."""
    if not call.command:
        return call.changes_file
    changed = (path for command in split_commands(call.command) for path in changed_by(command))
    return bool(_CHANGES_CHECKOUT.search(call.command)) or not all(is_scratch(path, ()) for path in changed)


def changed_by(command: Command) -> list[str]:
    """The files that a simple command plainly writes or removes."""
    changed = [command.target] if command.target else []
    if command.program in ("rm", "mv", "tee"):
        changed += command.operands
    elif command.program == "cp" or command.edits_in_place:
        changed += command.operands[-1:]
    return changed


def plain_and_flags(words: Sequence[str]) -> tuple[list[str], set[str]]:
    """A command's program and operands, and its flags."""
    if words[:2] == ["git", "-C"]:
        words = ["git", *words[3:]]
    # "-f" means force to git, and many other things elsewhere.
    same = _SAME_FLAG if "git" in words[:1] else {}
    flags = {same.get(word, word) for word in words if word.startswith("-")}
    return [word for word in words if not word.startswith("-")], flags
