"""The label store: one SQLite file in the user's data folder. Every change is one transaction, synced to disk."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, Self

from compactaudit.errors import CompactAuditError
from compactaudit.model import Audit, Item, Label
from compactaudit.system.folders import data_folder, private_file
from compactaudit.text.masking import clean
from compactaudit.text.times import stamp

FORMAT = 1
"""Kept in SQLite's `user_version`. Every later release must open a store of this format."""

_WAIT_SECONDS = 10
_SCHEMA = """
CREATE TABLE labels (
    compaction_key TEXT NOT NULL,
    id TEXT NOT NULL,
    session TEXT NOT NULL,
    compaction INTEGER NOT NULL,
    compacted_at TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    speaker TEXT NOT NULL,
    quote TEXT NOT NULL,
    fate TEXT NOT NULL,
    label TEXT,
    comment TEXT,
    added TEXT,
    changed_at TEXT NOT NULL,
    PRIMARY KEY (compaction_key, id)
)
"""


class StoreError(CompactAuditError):
    """The label store cannot be read or written."""


class Subject(NamedTuple):
    """What a label is about, in enough detail to read it after the transcript is gone. All of its text is masked."""

    compaction_key: str
    id: str
    session: str
    compaction: int
    compacted_at: str | None
    kind: str
    text: str
    speaker: str
    quote: str
    fate: str
    """As it was when the label was last changed."""

    @classmethod
    def of(cls, audit: Audit, item: Item) -> Self:
        """An item of an audit."""
        compaction = audit.compaction
        return cls(
            compaction_key=compaction.key,
            id=item.id,
            session=clean(audit.session.id),
            compaction=compaction.number,
            compacted_at=stamp(compaction.time, "seconds") if compaction.time else None,
            kind=item.kind.value,
            text=item.text,
            speaker=item.speaker.value,
            quote=item.quote,
            fate=item.fate.value,
        )

    @property
    def key(self) -> tuple[str, str]:
        """What it is filed under: the compaction's key and the item's id."""
        return self.compaction_key, self.id


class Record(NamedTuple):
    """All that a person has said about one item."""

    subject: Subject
    label: Label | None
    comment: str | None
    added: str | None
    """What the person typed, for an item that the extractor missed."""
    changed_at: str

    @property
    def matters(self) -> bool:
        """Whether it is labelled deliberation or instruction."""
        return self.label is not None and not self.label.harmless


class Field(StrEnum):
    """The columns that a person changes."""

    LABEL = "label"
    COMMENT = "comment"
    ADDED = "added"


class Change(NamedTuple):
    """A new value for one field. The others are left alone, so that two labellers do not undo each other's work."""

    subject: Subject
    field: Field
    value: str | None
    """`None` clears the field."""


class Saved(NamedTuple):
    """A change that was made, and the value that it replaced."""

    change: Change
    before: str | None


def store_path() -> Path:
    """Where the user's labels are."""
    return data_folder() / "labels.sqlite3"


class Store:
    """The labels on disk. Reading creates nothing: the file appears with the first change."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or store_path()
        self._connection: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def records(self, compaction_keys: Iterable[str] | None = None) -> list[Record]:
        """The records of these compactions, or of all, the oldest compaction first."""
        select = f"SELECT {', '.join(Subject._fields)}, label, comment, added, changed_at FROM labels"
        with self._explained("read"):
            if not self.path.exists() or not self._has_table():
                return []
            execute = self._open().execute
            if compaction_keys is None:
                rows = execute(f"{select} ORDER BY compacted_at, compaction_key, rowid").fetchall()
            else:
                query = f"{select} WHERE compaction_key = ? ORDER BY rowid"
                rows = [row for key in dict.fromkeys(compaction_keys) for row in execute(query, (key,))]
            return list(map(_record, rows))

    def revision(self) -> int | None:
        """A value that changes whenever another process changes the store."""
        with self._explained("read"):
            return int(self._open().execute("PRAGMA data_version").fetchone()[0]) if self.path.exists() else None

    def save(self, changes: Sequence[Change]) -> list[Saved]:
        """Make all of the changes or none. Returns those that altered something, once they are on disk."""
        if not changes:
            return []
        with self._transaction():
            return [saved for change in changes if (saved := self._write(change))]

    def undo(self, done: Sequence[Saved]) -> list[Saved]:
        """Take changes back, except where someone has changed the same field since."""
        with self._transaction():
            ours = [saved for saved in reversed(done) if self._value(saved.change) == saved.change.value]
            return [saved for change, before in ours if (saved := self._write(change._replace(value=before)))]

    def _value(self, change: Change) -> str | None:
        query = f"SELECT {change.field} FROM labels WHERE compaction_key = ? AND id = ?"
        row = self._open().execute(query, change.subject.key).fetchone()
        return row[0] if row else None

    def _write(self, change: Change) -> Saved | None:
        change = change._replace(value=clean(str(change.value or "")).strip() or None)
        before = self._value(change)
        if before == change.value:
            return None
        columns = [*Subject._fields, change.field, "changed_at"]
        self._open().execute(
            f"INSERT INTO labels ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
            f"ON CONFLICT (compaction_key, id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in columns[2:])}",
            (*change.subject, change.value, stamp(datetime.now(UTC), "microseconds")),
        )
        if change.value is None:
            self._open().execute(
                "DELETE FROM labels WHERE compaction_key = ? AND id = ? AND coalesce(label, comment, added) IS NULL",
                change.subject.key,
            )
        return Saved(change, before)

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            # The default rollback journal, unlike a write-ahead log, can be read on a full or read-only disk.
            self._connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            self._connection.execute("PRAGMA synchronous = EXTRA")
            # On macOS a plain fsync stops at the drive's cache. Other systems ignore this.
            self._connection.execute("PRAGMA fullfsync = ON")
        return self._connection

    def _has_table(self) -> bool:
        version = int(self._open().execute("PRAGMA user_version").fetchone()[0])
        if version > FORMAT:
            raise StoreError(
                f"{self.path} has format {version}, which is newer than this release. Upgrade compactaudit."
            )
        return version > 0

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained("save"):
            private_file(self.path)
            with self._open() as connection:
                connection.execute("BEGIN IMMEDIATE")
                if not self._has_table():
                    connection.execute(_SCHEMA)
                    connection.execute(f"PRAGMA user_version = {FORMAT}")
                yield

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise StoreError(f"Cannot {verb} labels: {cause}. {_way_out(error)} The store is {self.path}") from error


def _record(row: tuple[Any, ...]) -> Record:
    *subject, label, comment, added, changed_at = row
    return Record(Subject(*subject), Label(label) if label else None, comment, added, changed_at)


def _way_out(error: Exception) -> str:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return "Close the other program that has the store open."
    if isinstance(error, ValueError) or code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
        return "Restore the store from a backup, or move it aside to start a new one."
    return "Nothing was changed. Check the disk's free space and the store's permissions."
