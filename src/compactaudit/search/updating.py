"""Brings the cache up to date with the files."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from compactaudit.agents.sessions import change_stamp, size_of
from compactaudit.errors import CompactAuditError
from compactaudit.model import Progress
from compactaudit.search.archive import is_archived, read_archived
from compactaudit.search.bookmarks import bookmark_of
from compactaudit.search.index import Index, Indexed, Reading
from compactaudit.search.prose import Message, Origin, read_prose
from compactaudit.search.terms import search_terms
from compactaudit.text.masking import clean

UNREAD = "unread"
"""The stamp of a file that could not be opened. It is tried again, though it has not changed."""

_PARALLEL_BYTES = 64 << 20
"""Below this, starting workers takes longer than they save."""
_BATCH_MESSAGES = 2_000
"""Stored in one transaction. Other runs wait that long, and an interrupted run loses no more."""


def update(index: Index, paths: Sequence[Path], progress: Progress) -> None:
    """Read those of the files that are new or have changed."""
    cached = index.stamps()
    sizes = {path: size_of(path) for path in paths if change_stamp(path) != cached.get(path)}
    read = partial(_read, bookmarks=index.bookmarks())
    total = sum(sizes.values())
    if total - max(sizes.values(), default=0) < _PARALLEL_BYTES:
        _store(index, map(read, sizes), sizes, progress)
        return
    # Most runs need no process pool, and importing one is slow.
    from compactaudit.system.workers import Workers, n_cores

    with Workers(min(n_cores(), len(sizes)) if n_cores() > 1 else 0) as workers:
        _store(index, workers.map(read, sorted(sizes, key=sizes.__getitem__, reverse=True)), sizes, progress)


def _store(index: Index, readings: Iterable[Reading], sizes: Mapping[Path, int], progress: Progress) -> None:
    batch: list[Reading] = []
    done = n_messages = 0
    total = sum(sizes.values())
    for reading in readings:
        batch.append(reading)
        done += sizes[reading.path]
        n_messages += len(reading.messages)
        progress("Indexing sessions", done, total)
        if n_messages >= _BATCH_MESSAGES:
            index.store(batch)
            batch, n_messages = [], 0
    if batch:
        index.store(batch)


def _read(path: Path, bookmarks: Mapping[Path, str]) -> Reading:
    # The stamp is taken first, so that a file which grows meanwhile is read again.
    stamp = change_stamp(path)
    bookmark = bookmark_of(path)
    start = bookmark.start if bookmark and str(bookmark) == bookmarks.get(path) else None
    try:
        origin, messages = read_archived(path) if is_archived(path) else read_prose(path, start)
    except CompactAuditError as error:
        stamp = UNREAD if isinstance(error.__cause__, OSError) else stamp
        return Reading(path, stamp, Origin("", "", "", None), [], clean(str(error)))
    return Reading(
        path=path,
        stamp=stamp,
        origin=origin,
        messages=[_indexed(message) for message in messages],
        bookmark=str(bookmark) if bookmark else None,
        after_line=start.line if start else 0,
    )


def _indexed(message: Message) -> Indexed:
    return Indexed(message, hashlib.sha256(message.text.encode()).digest()[:16], search_terms(message.text))
