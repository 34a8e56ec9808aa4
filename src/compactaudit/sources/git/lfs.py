"""Git LFS commits a pointer, and keeps the file itself in a folder of its own."""

import re
from pathlib import Path

_POINTER = re.compile(rb"version https://git-lfs\S+\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,20})\s*")
_CHANGED_POINTER = re.compile(rb"^oid sha256:[0-9a-f]{64}", re.MULTILINE)
_LONGEST_POINTER = 1024


def pointed_at(git_dir: Path, blob: bytes) -> tuple[Path, int] | None:
    """Where the file that a pointer stands for is kept once it has been fetched, and its size."""
    if not (pointer := _POINTER.fullmatch(blob)):
        return None
    name = pointer[1].decode()
    return git_dir / "lfs" / "objects" / name[:2] / name[2:4] / name, int(pointer[2])


def may_be_pointer(added: bytes) -> bool:
    """Whether the lines that a commit added may be those of a pointer."""
    return len(added) < _LONGEST_POINTER and bool(_CHANGED_POINTER.search(added))
