"""Finds a file's title and compactions by scanning its bytes, parsing only the few lines that might matter."""

import mmap
from collections.abc import Iterator
from pathlib import Path

import orjson
from ahocorasick_rs import BytesAhoCorasick

from compactaudit.agents.claude_code.boundaries import Marker, is_boundary, is_summary
from compactaudit.agents.claude_code.heading import Heading
from compactaudit.agents.lines import MAX_LINE_BYTES, Lines, is_document, salvage
from compactaudit.agents.values import Json, as_text
from compactaudit.errors import TranscriptError
from compactaudit.model import Session

# A search for one word uses vector instructions, so four of them are quicker than one search for all four.
_HINTS = [
    BytesAhoCorasick([hint]) for hint in (b'compact_boundary"', b'isCompactSummary"', b'-title"', b"relocatedCwd")
]
_OPENING_LINES = 200


def describe(path: Path) -> Session:
    """A session's title, project and compactions. Compactions have no `line` here: counting lines is the slow part."""
    heading = Heading(path)
    markers: list[Marker] = []
    seen: set[str] = set()
    for position, raw in _records_of_interest(path, heading):
        heading.read(raw)
        uuid = as_text(raw.get("uuid"))
        if not (is_boundary(raw) or is_summary(raw)) or uuid in seen or not heading.is_main(raw):
            continue
        seen.update([uuid] if uuid else [])
        if is_boundary(raw) or not (markers and markers[-1].awaits(raw, position)):
            markers.append(Marker.opened_by(0, position, raw))
        if is_summary(raw):
            markers[-1].summary = raw
    return heading.session(marker.compaction(number) for number, marker in enumerate(markers, 1))


def project_of(path: Path) -> str:
    """The first working folder that a file names."""
    for number, (_, raw) in enumerate(Lines(path)):
        if (cwd := as_text(raw.get("cwd"))) or number > _OPENING_LINES:
            return cwd
    return ""


def _records_of_interest(path: Path, heading: Heading) -> Iterator[tuple[int, Json]]:
    """The opening records and each one with a hint, numbered so that lines close together keep their distance."""
    try:
        with path.open("rb") as file:
            head = file.read(4096)
            if not head or is_document(head):
                yield from enumerate(raw for _, raw in Lines(path))
                return
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                number = end = 0
                while end < len(data) and number < _OPENING_LINES and not (heading.first_prompt and heading.project):
                    start, end, number = end, _line_end(data, end), number + 1
                    yield from _parse(data, start, end, number)
                for hint in sorted(start for each in _HINTS for _, start, _ in each.find_matches_as_indexes(data)):
                    if hint >= end:
                        start = data.rfind(b"\n", 0, hint) + 1
                        number += 1 + data[end : min(start, end + (1 << 16))].count(b"\n")
                        end = _line_end(data, hint)
                        yield from _parse(data, start, end, number)
    except OSError as error:
        raise TranscriptError(f"Cannot read {path}: {error.strerror}.") from error


def _line_end(data: mmap.mmap, position: int) -> int:
    return data.find(b"\n", position) + 1 or len(data)


def _parse(data: mmap.mmap, start: int, end: int, number: int) -> list[tuple[int, Json]]:
    line = data[start : min(end, start + MAX_LINE_BYTES)]
    try:
        values = [orjson.loads(line)]
    except orjson.JSONDecodeError:
        values = [value for _, value in salvage(line)]
    return [(number, value) for value in values if isinstance(value, dict)]
