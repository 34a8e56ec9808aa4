"""Makes long Claude Code sessions out of real ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import orjson

from compactaudit.agents.claude_code.boundaries import is_boundary, is_summary
from compactaudit.agents.lines import Lines
from compactaudit.agents.sessions import describe
from compactaudit.errors import CompactAuditError

Record = dict[str, Any]


def count_compactions(session: Path) -> int:
    """The summaries in a session. Unlike `describe`, this maps no file, so the benchmark's process stays small."""
    return sum(is_summary(record) for _, record in Lines(session))


def join_sessions(path: Path, sessions: Sequence[Path], n_bytes: int) -> None:
    """One session of at least this size, from real ones up to their last summaries. They repeat if too few."""
    with path.open("wb") as file:
        for record in _linked(_through_last_summary(session) for session in cycle(sessions)):
            file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            if is_summary(record) and file.tell() >= n_bytes:
                return


def join_contexts(path: Path, sessions: Sequence[Path], n_tokens: int) -> None:
    """One compaction of at least this many tokens, from what real sessions held before their first."""
    contexts: list[list[Record]] = []
    usable = [(session, tokens) for session in sessions if (tokens := _first_context_tokens(session))]
    if not usable:
        raise CompactAuditError("No session records the tokens before its first compaction.")
    for session, tokens in cycle(usable):
        records = _through_last_summary(session)
        n_tokens -= tokens
        if n_tokens <= 0:
            contexts.append(records[: next(index for index, each in enumerate(records) if is_summary(each)) + 1])
            break
        contexts.append(records[: next(index for index, each in enumerate(records) if is_boundary(each))])
    path.write_bytes(b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in _linked(contexts)))


def _first_context_tokens(session: Path) -> int | None:
    """`None` when the file starts at a compaction, and so lacks what that replaced."""
    opening = next(record for _, record in Lines(session) if "message" in record or is_boundary(record))
    return None if is_boundary(opening) else describe(session).compactions[0].tokens_before


def _through_last_summary(session: Path) -> list[Record]:
    records = [record for _, record in Lines(session)]
    return records[: max((index + 1 for index, record in enumerate(records) if is_summary(record)), default=0)]


def _linked(parts: Iterable[Iterable[Record]]) -> Iterator[Record]:
    """The records of all the parts, each part starting where the one before it ended."""
    last = None
    for number, part in enumerate(parts):
        root = last
        for record in part:
            for link in ("uuid", "parentUuid", "logicalParentUuid"):
                if record.get(link):
                    record[link] = f"{number}-{record[link]}"
            if record.get("uuid") and not record.get("parentUuid") and not is_boundary(record):
                record["parentUuid"] = root
            last = record.get("uuid", last)
            yield record
