"""The stored index of one repository's history: its commits, its paths, and which change added which key."""

import os
import sqlite3
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from zlib import crc32

import orjson

from compactaudit.sources.git.keys import distinct

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMAT = 6
"""Part of the file's name. It goes up when the tables or the keys change."""

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
    CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, hash TEXT UNIQUE, time, authored, live, last);
    CREATE INDEX IF NOT EXISTS commits_by_time ON commits (time);
    CREATE TABLE IF NOT EXISTS paths (id INTEGER PRIMARY KEY, path TEXT UNIQUE, name TEXT);
    CREATE INDEX IF NOT EXISTS paths_by_name ON paths (name);
    CREATE TABLE IF NOT EXISTS docs (id INTEGER PRIMARY KEY, owner INTEGER, path INTEGER, blob, olds, unread);
    CREATE INDEX IF NOT EXISTS docs_by_path ON docs (path) WHERE path IS NOT NULL;
    CREATE INDEX IF NOT EXISTS docs_unread ON docs (unread) WHERE unread > 0;
    CREATE TABLE IF NOT EXISTS ranks (id INTEGER PRIMARY KEY, checksum, data);
    CREATE TABLE IF NOT EXISTS postings (id INTEGER PRIMARY KEY, checksum, data);
"""
_DOCS = """SELECT docs.id, hash, time, authored, paths.path, blob, olds, unread
    FROM docs CROSS JOIN commits ON commits.id = owner LEFT JOIN paths ON paths.id = docs.path WHERE live AND """
_LISTED = "IN (SELECT value FROM json_each(?))"
# A row of `postings` holds one segment's part of one bucket. Its id is the segment times the buckets, plus the bucket.
_BUCKET_BITS = 11
_N_BUCKETS = 1 << _BUCKET_BITS
_SMALL_SEGMENT = 200_000
_SEAL = 1_000_000_000
"""The modification time that the index is given after each write. Any other shows that something else wrote to it."""


class Doc(NamedTuple):
    """A commit's message, or its change to one path."""

    id: int
    commit: str
    time: int
    authored: int
    path: str | None
    """`None` for the message."""
    blob: bytes
    """Empty for a message, a deletion or a submodule."""
    olds: bytes
    """The blobs that it replaced, with spaces between."""
    unread: int


class Index:
    """Two processes may share the file. Whatever is wrong with it is raised as `sqlite3.Error`."""

    def __init__(self, db: sqlite3.Connection, file: Path | None) -> None:
        self.db, self._file = db, file
        self._data_version = None

    @classmethod
    def open(cls, file: Path | None) -> Self:
        """With no file, the index is in memory."""
        status = file.stat() if file else None
        if status and status.st_size and status.st_mtime != _SEAL and not os.path.exists(f"{file}-journal"):
            raise sqlite3.DatabaseError("the index was changed by another program")
        index = cls(sqlite3.connect(file or ":memory:", timeout=120, isolation_level=None), file)
        try:
            # The rollback journal needs no shared memory, so unlike a write-ahead log it works on a network folder.
            index.db.executescript(f"PRAGMA page_size=16384; PRAGMA synchronous=NORMAL; BEGIN; {_SCHEMA} COMMIT;")
        except sqlite3.Error:
            index.close()
            raise
        index._seal()
        return index

    def close(self) -> None:
        """Close the file."""
        self.db.close()

    def _seal(self) -> None:
        if self._file:
            with suppress(OSError):
                os.utime(self._file, (_SEAL, _SEAL))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Inside, the docs' numbers stay as they are: a process that would write waits."""
        self.db.execute("BEGIN")
        with self.db:
            if self.fact("tips", None) is None:
                raise sqlite3.DatabaseError("another process is rebuilding the index")
            (version,) = self.db.execute("PRAGMA data_version").fetchone()
            if version != self._data_version:
                self._data_version = version
                vars(self).pop("ranks", None)
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Everything inside is stored together or not at all."""
        self.db.execute("BEGIN IMMEDIATE")
        try:
            with self.db:
                yield
        finally:
            self._seal()

    def fact(self, name: str, default: Any) -> Any:
        """A stored value."""
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else default

    def set_fact(self, name: str, value: bytes | int) -> None:
        """Store a value."""
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def clear(self) -> None:
        """Forget everything."""
        with self.writing():
            for table in ("facts", "commits", "paths", "docs", "ranks", "postings"):
                self.db.execute(f"DELETE FROM {table}")

    def among(self, query: str, values: Iterable[int | str]) -> sqlite3.Cursor:
        """Run a query in which `{}` is the test for being one of these values."""
        return self.db.execute(query.format(_LISTED), (orjson.dumps(list(values)).decode(),))

    def add_ranks(self, ranks: Iterable[int]) -> None:
        """Store the ranks of the newest docs."""
        data = array("Q", ranks).tobytes()
        self.db.execute("INSERT INTO ranks (checksum, data) VALUES (?, ?)", (crc32(data), data))

    @cached_property
    def ranks(self) -> Sequence[int]:
        """Each doc's rank, by its number."""
        rows = self.db.execute("SELECT checksum, data FROM ranks ORDER BY id")
        return memoryview(b"".join([bytes(8), *(_checked(*row) for row in rows)])).cast("Q")

    def add_postings(self, parts: "list[NDArray[np.uint64]]") -> None:
        """Store postings as a new segment, or merged into the last one while that is small."""
        import numpy as np

        segment, n_last = self.fact("segments", 0), self.fact("in last segment", _SMALL_SEGMENT)
        if n_last < _SMALL_SEGMENT:
            segment -= 1
            rows = self.db.execute("SELECT checksum, data FROM postings WHERE id >= ?", (segment * _N_BUCKETS,))
            parts = [*parts, np.frombuffer(b"".join([_checked(*row) for row in rows]), np.uint64)]
        values = distinct(np.concatenate(parts))
        starts = np.searchsorted(values, np.arange(1, _N_BUCKETS, dtype=np.uint64) << np.uint64(64 - _BUCKET_BITS))
        buckets = enumerate([each.tobytes() for each in np.split(values, starts)], segment * _N_BUCKETS)
        self.db.executemany("REPLACE INTO postings VALUES (?, ?, ?)", ((n, crc32(data), data) for n, data in buckets))
        self.set_fact("segments", segment + 1)
        self.set_fact("in last segment", len(values))

    def having(self, keys: Iterable[int]) -> dict[int, list[memoryview]]:
        """For each key, runs of the numbers of the docs that have it."""
        found: dict[int, list[memoryview]] = {key: [] for key in keys}
        by_bucket: dict[int, list[int]] = {}
        for key in found:
            by_bucket.setdefault(key >> (32 - _BUCKET_BITS), []).append(key)
        wanted = [segment * _N_BUCKETS + bucket for segment in range(self.fact("segments", 0)) for bucket in by_bucket]
        n_rows = 0
        for number, checksum, data in self.among("SELECT * FROM postings WHERE id {}", wanted):
            n_rows += 1
            values = memoryview(_checked(checksum, data)).cast("Q")
            for key in by_bucket[number % _N_BUCKETS]:
                start = bisect_left(values, key << 32)
                if start < (end := bisect_left(values, (key + 1) << 32, start)):
                    found[key].append(memoryview(data[start * 8 : end * 8]).cast("I")[::2])
        if n_rows != len(wanted):
            raise sqlite3.DatabaseError("rows are missing from the index")
        return found

    def docs(self, numbers: Iterable[int]) -> list[Doc]:
        """The docs with these numbers, where their commits are still reachable."""
        return list(map(Doc._make, self.among(_DOCS + "docs.id {}", numbers)))

    def versions(self, paths: Iterable[str]) -> list[Doc]:
        """Every reachable change to these paths, the oldest first."""
        query = _DOCS + "docs.path IN (SELECT id FROM paths WHERE path {}) ORDER BY time, authored, hash, docs.id"
        return list(map(Doc._make, self.among(query, paths)))

    def unread(self) -> list[Doc]:
        """The reachable changes whose text could not be indexed."""
        return list(map(Doc._make, self.db.execute(_DOCS + "unread > 0")))

    def commit(self, prefix: str) -> Doc | None:
        """The message of the reachable commit whose hash starts so."""
        query = _DOCS + "docs.id = (SELECT id FROM commits WHERE live AND hash BETWEEN ?1 AND ?1 || 'g')"
        return next(map(Doc._make, self.db.execute(query, (prefix.lower(),))), None)

    def paths_named(self, names: Iterable[str]) -> list[str]:
        """The paths whose last component is one of these."""
        return [path for (path,) in self.among("SELECT path FROM paths WHERE name {}", names)]

    def paths_like(self, patterns: Sequence[str]) -> list[str]:
        """The paths that match any of these `GLOB` patterns."""
        query = "SELECT path FROM paths WHERE " + " OR ".join(["path GLOB ?"] * len(patterns))
        return [path for (path,) in self.db.execute(query, patterns)]

    def made_between(self, start: float, end: float) -> set[int]:
        """The numbers of the docs of the commits authored in a period."""
        query = "SELECT id, last FROM commits WHERE time >= ?1 AND authored BETWEEN ?1 AND ?2"
        return {number for first, last in self.db.execute(query, (start, end)) for number in range(first, last + 1)}

    def changing(self, paths: Iterable[str]) -> set[int]:
        """The numbers of the docs of these paths."""
        query = "SELECT id FROM docs WHERE path IN (SELECT id FROM paths WHERE path {})"
        return {number for (number,) in self.among(query, paths)}


def rank(time: float, commit: bytes) -> int:
    """Orders docs by time, and within a second by commit."""
    return min(max(int(time), 0), (1 << 36) - 1) << 28 | int(commit[:7], 16)


def _checked(checksum: int, data: bytes) -> bytes:
    if not isinstance(data, bytes) or crc32(data) != checksum:
        raise sqlite3.DatabaseError("the index is corrupt")
    return data
