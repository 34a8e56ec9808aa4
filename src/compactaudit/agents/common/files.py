"""Cheap looks at a session file that has one record a line."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import orjson

from compactaudit.agents.lines import MAX_LINE_BYTES, Lines, is_document, salvage
from compactaudit.agents.values import Json, as_dict
from compactaudit.errors import TranscriptError
from compactaudit.text.plain import first_few

_OPENING_LINES = 30


def first_record(path: Path) -> Json:
    """A file's first record, or an empty one if that cannot be read."""
    try:
        with path.open("rb") as file:
            return parsed_object(file.readline(MAX_LINE_BYTES).removeprefix(BOM_UTF8))
    except OSError:
        return {}


def hinted_records(lines: Lines, hints: Sequence[bytes]) -> Iterator[tuple[int, Json]]:
    """The opening records and each later one whose line holds a hint. No other line is parsed."""
    if is_document(lines.head):
        yield from lines
        return
    try:
        with lines.path.open("rb", buffering=1 << 20) as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
                if number <= _OPENING_LINES or any(hint in line for hint in hints):
                    record = parsed_object(line.removeprefix(BOM_UTF8))
                    yield from [(number, record)] if record else []
    except OSError as error:
        raise TranscriptError(f"Cannot read {lines.path}: {error.strerror}.") from error


def parsed_object(data: object) -> Json:
    """The JSON object that a text or some bytes hold, or an empty one."""
    if not isinstance(data, str | bytes):
        return {}
    try:
        return as_dict(orjson.loads(data))
    except orjson.JSONDecodeError:
        # JavaScript writes half of a surrogate pair where it has cut a string, and only the slow path takes that.
        salvaged = salvage(data if isinstance(data, bytes) else data.encode()) if data[:1] in ("{", b"{") else ()
        return next((record or {} for _, record in salvaged), {})


def damage_warnings(lines: Lines) -> list[str]:
    """A warning that names the lines which could not be read, if there were any."""
    damaged = lines.damaged
    listed = first_few(damaged, 8)
    return [f"Skipped what could not be read on {len(damaged)} damaged line(s): {listed}."] if damaged else []


def bridged_warnings(n_bridged: int) -> list[str]:
    """A warning that the links between records were broken, if any were."""
    bridged = f"{n_bridged} broken parent link(s) were bridged by line order"
    return [f"{bridged}, so the context before the compaction is approximate."] if n_bridged else []
