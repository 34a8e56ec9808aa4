"""Lets a large session that has only grown be read from its last compaction, and not from its start."""

import zlib
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.lines import Start
from compactaudit.agents.sessions import live_offset, size_of
from compactaudit.errors import TranscriptError

_SMALLEST_BYTES = 8 << 20
"""A smaller session is read whole in a few hundredths of a second."""
_CHUNK_BYTES = 1 << 18


class Bookmark(NamedTuple):
    """Where a session's last compaction starts. Between two equal bookmarks, nothing before it has changed."""

    start: Start
    checksum: int

    def __str__(self) -> str:
        return f"{self.start.offset}:{self.checksum}"


def bookmark_of(path: Path) -> Bookmark | None:
    """A session's bookmark, if it is large and its agent can read on from a compaction."""
    try:
        offset = live_offset(path) if size_of(path) >= _SMALLEST_BYTES else None
        if not offset:
            return None
        line, checksum = 1, 0
        with path.open("rb") as file:
            while chunk := file.read(min(_CHUNK_BYTES, offset - file.tell())):
                line += chunk.count(b"\n")
                checksum = zlib.crc32(chunk, checksum)
    except (OSError, TranscriptError):
        return None  # Reading the session reports it.
    return Bookmark(Start(offset, line), checksum)
