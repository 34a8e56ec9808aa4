"""Finds a file's title and compactions by scanning its bytes, parsing only the few lines that might matter."""

import mmap
from collections.abc import Callable, Iterator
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
_OPENING_LINES = 1000


def describe(path: Path) -> Session:
    """A session's title, project and compactions. Compactions have no `line` here: counting lines is the slow part."""
    heading = Heading(path)
    markers: list[Marker] = []
    seen: set[str] = set()

    def wants_next(n_read: int) -> bool:
        return (n_read < _OPENING_LINES and not heading.is_complete) or bool(markers and markers[-1].is_open)

    for raw in _records_of_interest(path, wants_next):
        heading.read(raw)
        uuid = as_text(raw.get("uuid"))
        if uuid in seen or not heading.is_main(raw):
            continue
        if uuid:
            seen.add(uuid)
        if is_boundary(raw) or (is_summary(raw) and not (markers and markers[-1].awaits(raw))):
            markers.append(Marker.opened_by(0, raw))
        if markers:
            markers[-1].read(raw)
    return heading.session(marker.compaction(number) for number, marker in enumerate(markers, 1))


def project_of(path: Path) -> str:
    """The first working folder that a file names."""
    for number, (_, raw) in enumerate(Lines(path)):
        if (cwd := as_text(raw.get("cwd"))) or number > _OPENING_LINES:
            return cwd
    return ""


def _records_of_interest(path: Path, wants_next: Callable[[int], bool]) -> Iterator[Json]:
    """Each record with a hint, and each that comes while `wants_next` holds for the number of lines parsed."""
    try:
        with path.open("rb") as file:
            head = file.read(4096)
            if not head or is_document(head):
                yield from (raw for _, raw in Lines(path))
                return
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                hints = sorted(start for each in _HINTS for _, start, _ in each.find_matches_as_indexes(data))
                n_read = end = 0
                for position in [0, *hints]:
                    while end <= position < len(data):
                        yield from record_at(data, position)
                        n_read, end = n_read + 1, _line_end(data, position)
                        if wants_next(n_read):
                            position = end
    except OSError as error:
        raise TranscriptError(f"Cannot read {path}: {error.strerror}.") from error


def _line_end(data: mmap.mmap, position: int) -> int:
    return data.find(b"\n", position) + 1 or len(data)


def record_at(data: mmap.mmap, position: int) -> list[Json]:
    """The record on the line around a position. A damaged line has none, or several."""
    start = data.rfind(b"\n", 0, position) + 1
    line = data[start : min(_line_end(data, position), start + MAX_LINE_BYTES)]
    try:
        values = [orjson.loads(line)]
    except orjson.JSONDecodeError:
        values = [value for _, value in salvage(line)]
    return [value for value in values if isinstance(value, dict)]
