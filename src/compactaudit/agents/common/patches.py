"""Reads the patches of the `apply_patch` tool, which Codex and OpenCode both have.

*** Begin Patch
*** Update File: src/ledger.py
@@ def total():
-    return rounded
+    return exact
*** End Patch
"""

import re
from typing import NamedTuple

_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)")
_HUNK = re.compile(r"^@@.*\n?", re.MULTILINE)


class FileChange(NamedTuple):
    """What a patch does to one file."""

    path: str
    content: str | None = None
    """The whole of a new file."""
    hunks: tuple[tuple[str, str], ...] = ()
    """Each old text and the new text that replaces it."""
    moved_to: str = ""
    deleted: bool = False


def parse_patch(patch: str) -> list[FileChange]:
    """The changes of a patch, in order."""
    pieces = _FILE.split(patch.replace("\r\n", "\n").partition("\n*** End Patch")[0])
    changes = []
    for verb, path, body in zip(pieces[1::3], map(str.strip, pieces[2::3]), pieces[3::3], strict=True):
        if verb == "Add":
            changes.append(FileChange(path, content=_side(body, "+") + "\n"))
        elif verb == "Delete":
            changes.append(FileChange(path, deleted=True))
        else:
            move = _MOVE.match(body)
            changes.append(FileChange(path, hunks=hunks_of(body), moved_to=move[1].strip() if move else ""))
    return changes


def hunks_of(diff: str) -> tuple[tuple[str, str], ...]:
    """The old and the new text of each hunk, with its lines of context."""
    sides = ((_side(hunk, "-"), _side(hunk, "+")) for hunk in _HUNK.split(diff))
    return tuple((old, new) for old, new in sides if old != new)


def _side(hunk: str, sign: str) -> str:
    lines = hunk.removesuffix("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in (sign, " ", ""))
