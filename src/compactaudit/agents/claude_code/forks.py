"""Finds the history of a session whose file starts at a compaction, as a fork's does."""

import mmap
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from compactaudit.agents.claude_code.boundaries import is_boundary, is_summary
from compactaudit.agents.claude_code.listing import record_at
from compactaudit.agents.lines import Lines
from compactaudit.agents.values import Json, as_dict, as_text
from compactaudit.errors import TranscriptError

_SESSION_ID = re.compile(rb"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl")
_OPENING_BYTES = 1 << 20


def find_parent(fork: Path, opening: Json, tried: Collection[Path]) -> Path | None:
    """The file that has the compaction record `opening` and a conversation before it."""
    uuid = _original_uuid(opening)
    for candidate in _candidates(fork, opening) if uuid else ():
        with suppress(OSError, ValueError, TranscriptError):
            if candidate not in tried and _has(candidate, opening) and _has_history(candidate, opening):
                return candidate
    return None


def history(parent: Path, opening: Json) -> Iterator[tuple[int, Json]]:
    """A parent's records up to the compaction that the fork starts at."""
    for line, raw in Lines(parent):
        if _is_original(raw, opening):
            return
        if not raw.get("isSidechain"):
            yield line, raw


def _original_uuid(copy: Json) -> str:
    # The SDK gives a fork's records new uuids.
    return as_text(as_dict(copy.get("forkedFrom")).get("messageUuid") or copy.get("uuid"))


def _is_original(raw: Json, copy: Json) -> bool:
    return raw.get("uuid") == _original_uuid(copy) and (is_boundary(raw) or is_summary(raw))


def _candidates(fork: Path, opening: Json) -> Iterator[Path]:
    """The sessions that the fork names, under any project, and then the other files beside it."""
    if not fork.is_file():
        return
    with fork.open("rb") as file:
        # A summary ends with the path of the transcript that it was written in.
        in_summary = [found.decode() for found in _SESSION_ID.findall(file.read(_OPENING_BYTES))[:3]]
    named = [as_text(as_dict(opening.get("forkedFrom")).get("sessionId")), as_text(opening.get("sessionId"))]
    folder = fork.absolute().parent
    for name in filter(re.compile(r"[\w-]{1,100}").fullmatch, [*named, *in_summary]):
        yield folder / f"{name}.jsonl"
        if folder.parent.name == "projects":
            yield from sorted(folder.parent.glob(f"*/{name}.jsonl"))
    yield from sorted(folder.glob("*.jsonl"))


def _has(candidate: Path, opening: Json) -> bool:
    if not candidate.is_file():
        return False
    wanted = f'"{_original_uuid(opening)}"'.encode()
    with candidate.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        # A boundary's uuid is first written in the boundary itself.
        position = data.find(wanted)
        return position >= 0 and any(_is_original(raw, opening) for raw in record_at(data, position))


def _has_history(candidate: Path, opening: Json) -> bool:
    return any(raw.get("type") in ("user", "assistant") for _, raw in history(candidate, opening))
