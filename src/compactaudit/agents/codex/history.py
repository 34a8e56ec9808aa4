"""A thread's records in order, starting with those that it takes over from another file."""

from collections.abc import Iterator
from itertools import chain, takewhile

from compactaudit.agents.codex.locate import find_rollout
from compactaudit.agents.common.files import damage_warnings, hinted_records
from compactaudit.agents.lines import Lines
from compactaudit.agents.values import Json, as_count, as_dict, as_text

_HINTS = (b'"compacted"',)
_DEEPEST_BASE = 200


class History:
    """A forked or rewound thread copies nothing: its first record names another rollout, and how much of it holds."""

    def __init__(self, lines: Lines, quick: bool) -> None:
        self._lines = lines
        self._quick = quick
        self.meta: Json = {}
        """The payload of the file's own `session_meta`."""
        self.inherits = False
        """Whether records are numbered on from those of another file, and so not by their lines."""
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[tuple[int, Json]]:
        parts: list[Iterator[tuple[int, Json]]] = []
        lines: Lines | None = self._lines
        end = None
        while lines and len(parts) < _DEEPEST_BASE:
            records = hinted_records(lines, _HINTS) if self._quick else iter(lines)
            opening = next(records, (1, {}))
            meta = as_dict(opening[1].get("payload")) if opening[1].get("type") == "session_meta" else {}
            self.meta = self.meta or meta
            if not meta:
                self.warnings.append("This file does not start where its thread does, so the earlier part is missing.")
            base = as_dict(meta.get("history_base"))
            start = as_count(base.get("end_ordinal_exclusive")) or 0
            parts.append(_numbered(chain([opening], records), start, end))
            end = start if end is None else min(start, end)
            lines = self._base(lines, as_text(base.get("thread_id"))) if start else None
        yield from chain.from_iterable(reversed(parts))
        self.warnings += damage_warnings(self._lines)

    def _base(self, lines: Lines, rollout_id: str) -> Lines | None:
        self.inherits = True
        path = find_rollout(rollout_id, lines.path) if rollout_id else None
        if path is None or path.name == lines.path.name:
            self.warnings.append("This thread goes on from a file that is missing, so its earlier part is not audited.")
            return None
        return Lines(path)


def _numbered(records: Iterator[tuple[int, Json]], start: int, end: int | None) -> Iterator[tuple[int, Json]]:
    numbered = ((start + line, record) for line, record in records if record)
    return takewhile(lambda each: end is None or each[0] <= end, numbered)
