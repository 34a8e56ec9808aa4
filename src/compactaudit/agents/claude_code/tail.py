"""Quick looks at a transcript that is still being written. None of them parses the whole file.

A hook that runs on every prompt imports this, so it imports nothing of ours.
"""

import json
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_BOUNDARY = b'"compact_boundary"'
_SUBAGENT_TOOLS = ("Agent", "Task")
_NAMES_SUBAGENTS = (2, 1, 358)
"""The first release known to say whose compaction an event belongs to."""
_WRITE_DELAY_SECONDS = 2
_QUIET_SECONDS = 60

Record = dict[str, Any]


def size_of(path: Path) -> int:
    """A transcript's bytes so far."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def last_boundary(path: Path, *, start: int = 0, end: int | None = None) -> int | None:
    """The byte at which the last compaction's record starts, between two bytes of a transcript."""
    with _mapped(path) as data:
        position = len(data) if end is None else end
        while (found := data.rfind(_BOUNDARY, start, position)) >= 0:
            position = data.rfind(b"\n", 0, found) + 1
            record = _record_at(data, position)
            if record.get("subtype") == "compact_boundary" and not record.get("isSidechain"):
                return position
    return None


def may_be_subagents(path: Path, began: float) -> bool:
    """Whether an automatic compaction that names no subagent may be a subagent's all the same."""
    if _waits_for_subagent(path):
        return True
    if _release(path) >= _NAMES_SUBAGENTS:
        return False
    return any(_paused_at(file, began) for file in path.with_suffix("").glob("subagents/**/agent-*.jsonl"))


def _waits_for_subagent(path: Path) -> bool:
    """Whether the last reply started a subagent that has not answered. No compaction can begin before it has."""
    answered: set[object] = set()
    reply_id = None
    for record in _messages_backwards(path):
        message = record["message"]
        content = message.get("content")
        blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
        if record["type"] == "user":
            results = {block.get("tool_use_id") for block in blocks if block.get("type") == "tool_result"}
            if not results:
                return False
            answered |= results
            continue
        reply_id = reply_id or message.get("id")
        if message.get("id") != reply_id:
            return False
        if any(block.get("name") in _SUBAGENT_TOOLS and block.get("id") not in answered for block in blocks):
            return True
    return False


def _paused_at(subagent: Path, began: float) -> bool:
    """Whether a subagent was due a reply when a compaction began, and has written nothing since."""
    if not began - _QUIET_SECONDS < subagent.stat().st_mtime < began + _WRITE_DELAY_SECONDS:
        return False
    return next(_messages_backwards(subagent), {}).get("type") == "user"


def _release(path: Path) -> tuple[int, ...]:
    version = next(_messages_backwards(path), {}).get("version")
    return tuple(int(number) for number in re.findall(r"\d{1,9}", str(version)))


def _messages_backwards(path: Path) -> Iterator[Record]:
    with _mapped(path) as data:
        position = len(data)
        while position > 0:
            position = data.rfind(b"\n", 0, position - 1) + 1
            record = _record_at(data, position)
            if record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict):
                yield record


def _record_at(data: mmap.mmap | bytes, start: int) -> Record:
    """The record on the line that starts at this byte. A damaged or unfinished one is empty."""
    end = data.find(b"\n", start)
    with suppress(ValueError, RecursionError):
        record = json.loads(data[start : end if end >= 0 else len(data)])
        if isinstance(record, dict):
            return record
    return {}


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap | bytes]:
    if not size_of(path):
        yield b""
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data
