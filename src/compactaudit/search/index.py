"""The cache: each session's masked messages in SQLite, found by their terms through FTS5."""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from compactaudit.model import Speaker
from compactaudit.search.prose import Message, Origin
from compactaudit.version import __version__

_SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, stamp TEXT, complaint TEXT,
    session TEXT, agent TEXT, line_unit TEXT, project TEXT, archived INTEGER
);
CREATE TABLE messages (
    file INTEGER, position INTEGER, text INTEGER, line INTEGER, speaker TEXT, time TEXT, picked INTEGER,
    PRIMARY KEY (file, position)
) WITHOUT ROWID;
CREATE INDEX messages_by_text ON messages (text, file);
CREATE TABLE digests (id INTEGER PRIMARY KEY, digest BLOB UNIQUE, n_terms INTEGER);
CREATE VIRTUAL TABLE texts USING fts5 (terms, text UNINDEXED, tokenize = ascii, detail = none, columnsize = 0)
"""
"""A text is stored once, however many forks repeat it. Its row in `digests` and in `texts` has the same id."""

_VERSION = zlib.crc32(f"{__version__}{_SCHEMA}".encode()) >> 1
"""Another release may read, mask or stem differently, so it builds its own cache."""
_WAIT_SECONDS = 20
_IN_SCOPE = "EXISTS (SELECT 1 FROM messages WHERE messages.text = digests.id AND +file IN scope)"


class Indexed(NamedTuple):
    """A message, ready to be stored."""

    message: Message
    digest: bytes
    terms: str


class Reading(NamedTuple):
    """What one transcript or archived session held."""

    path: Path
    stamp: str
    origin: Origin
    messages: Sequence[Indexed]
    complaint: str | None = None
    """Why it could not be read."""


class Place(NamedTuple):
    """Where a text was said."""

    file: int
    position: int
    """Counts the session's messages from 0."""


class Stored(NamedTuple):
    """A message in the cache."""

    place: Place
    message: Message
    terms: str


class Index:
    """An open cache. Its look-ups see the files given to `searching`, so other projects never sway a result."""

    def __init__(self, database: Path | str) -> None:
        self._db = sqlite3.connect(database, timeout=_WAIT_SECONDS, isolation_level=None)

    def close(self) -> None:
        """Let go of the file."""
        self._db.close()

    def prepare(self) -> None:
        """Create the tables if there are none. Raises `sqlite3.DatabaseError` for another release's cache."""
        self._db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -64000")
        if not self._version():
            with self._transaction("IMMEDIATE"):
                if not self._version():  # Another run may have been first.
                    for statement in [*_SCHEMA.split(";"), f"PRAGMA user_version = {_VERSION}"]:
                        self._db.execute(statement)
        if self._version() != _VERSION:
            raise sqlite3.DatabaseError("made by another release")

    def stamps(self) -> dict[Path, str]:
        """Each cached file, with its change stamp when it was read."""
        return {Path(os.fsdecode(path)): stamp for path, stamp in self._db.execute("SELECT path, stamp FROM files")}

    def change(self, forget: Iterable[Path] = (), store: Collection[Reading] = ()) -> None:
        """Drop some files and add or replace others, in one step. No trace stays of a text that is no longer said."""
        with self._transaction("IMMEDIATE"):
            released = {text for path in [*forget, *(each.path for each in store)] for text in self._remove(path)}
            for reading in store:
                released.difference_update(self._add(reading))
            unused = [(text,) for text in released if not self._value("SELECT 1 FROM messages WHERE text = ?", text)]
            if unused:
                self._db.executemany("DELETE FROM digests WHERE id = ?", unused)
                self._db.executemany("DELETE FROM texts WHERE rowid = ?", unused)
                # FTS5 only marks a deleted row's terms, until its segments are merged.
                self._db.execute("INSERT INTO texts (texts) VALUES ('optimize')")

    @contextmanager
    def searching(self, paths: Iterable[Path]) -> Iterator[None]:
        """Look at these files alone, as they are now, whatever other runs do meanwhile."""
        with self._transaction("DEFERRED"):
            self._db.execute("CREATE TEMP TABLE scope (file INTEGER PRIMARY KEY)")
            self._db.executemany(
                "INSERT OR IGNORE INTO scope SELECT id FROM files WHERE path = ?",
                [(os.fsencode(path),) for path in paths],
            )
            yield
            self._db.execute("DROP TABLE scope")

    def complaints(self) -> dict[Path, str]:
        """The files that could not be read, with the reason."""
        rows = self._db.execute("SELECT path, complaint FROM files WHERE id IN scope AND complaint IS NOT NULL")
        return {Path(os.fsdecode(path)): complaint for path, complaint in rows}

    def n_texts(self) -> int:
        """How many different texts were said."""
        return self._value(f"SELECT count(*) FROM digests WHERE {_IN_SCOPE}")

    def with_term(self, term: str) -> dict[int, int]:
        """The texts that have a term, each with its number of terms."""
        rows = self._db.execute(
            f"SELECT id, n_terms FROM texts CROSS JOIN digests ON id = texts.rowid WHERE texts MATCH ? AND {_IN_SCOPE}",
            [f'"{term}"'],
        )
        return dict(rows)

    def with_characters(self, characters: str) -> dict[int, int]:
        """The texts that have exactly these characters but for ASCII case, each with its number of terms."""
        rows = self._db.execute(
            "SELECT id, n_terms FROM digests CROSS JOIN texts ON id = texts.rowid "
            f"WHERE {_IN_SCOPE} AND instr(lower(texts.text), lower(?))",
            [characters],
        )
        return dict(rows)

    def places(self, text: int) -> list[Place]:
        """One place for each time that a text was said, the latest first.

        Of a message's copies in forks, a transcript's is taken before the archive's, then the longest session's.
        """
        rows = self._db.execute(
            "SELECT speaker, time, file, position FROM messages JOIN files ON id = file "
            "WHERE text = ? AND +file IN scope ORDER BY time DESC, archived, "
            "(SELECT max(position) FROM messages AS own WHERE own.file = id) DESC, path, position",
            [text],
        )
        found: dict[tuple[str, str | None], Place] = {}
        for speaker, time, file, position in rows:
            found.setdefault((speaker, time), Place(file, position))
        return list(found.values())

    def at(self, place: Place) -> Stored | None:
        """The message at a place, if the session reaches that far."""
        row = self._db.execute(
            "SELECT line, speaker, time, texts.text, picked, terms FROM messages "
            "CROSS JOIN texts ON texts.rowid = messages.text WHERE file = ? AND position = ?",
            place,
        ).fetchone()
        if row is None:
            return None
        line, speaker, time, text, picked, terms = row
        return Stored(place, Message(line, Speaker(speaker), time, text, bool(picked)), terms)

    def next_from_user(self, place: Place) -> Stored | None:
        """The user's first message after a place."""
        query = "SELECT min(position) FROM messages WHERE file = ? AND position > ? AND speaker = 'user'"
        position = self._value(query, *place)
        return self.at(Place(place.file, position)) if position else None

    def source(self, file: int) -> tuple[Path, Origin]:
        """A file's path and its session."""
        query = "SELECT path, session, agent, line_unit, project, archived FROM files WHERE id = ?"
        path, session, agent, line_unit, project, archived = self._db.execute(query, [file]).fetchone()
        return Path(os.fsdecode(path)), Origin(session, agent, line_unit, project, bool(archived))

    def _version(self) -> int:
        return self._value("PRAGMA user_version")

    def _value(self, query: str, *parameters: object) -> int:
        """The number that a query gives, or 0 for none."""
        row = self._db.execute(query, parameters).fetchone()
        return (row and row[0]) or 0

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        self._db.execute(f"BEGIN {kind}")
        with self._db:
            yield

    def _remove(self, path: Path) -> list[int]:
        """Drop a file's messages, and give their texts."""
        file = self._value("SELECT id FROM files WHERE path = ?", os.fsencode(path))
        texts = [text for (text,) in self._db.execute("SELECT text FROM messages WHERE file = ?", [file])]
        self._db.execute("DELETE FROM messages WHERE file = ?", [file])
        self._db.execute("DELETE FROM files WHERE id = ?", [file])
        return texts

    def _add(self, reading: Reading) -> list[int]:
        """Store a file's messages, and give their texts."""
        file = self._db.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            [os.fsencode(reading.path), reading.stamp, reading.complaint, *reading.origin],
        ).lastrowid
        texts = [self._text_id(each) for each in reading.messages]
        self._db.executemany(
            "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (file, position, text, message.line, message.speaker.value, message.time, message.picked)
                for position, (text, (message, _, _)) in enumerate(zip(texts, reading.messages, strict=True))
            ],
        )
        return texts

    def _text_id(self, indexed: Indexed) -> int:
        if known := self._value("SELECT id FROM digests WHERE digest = ?", indexed.digest):
            return known
        row = [indexed.digest, indexed.terms.count(" ") + 1]
        added = self._db.execute("INSERT INTO digests VALUES (NULL, ?, ?)", row).lastrowid or 0
        self._db.execute(
            "INSERT INTO texts (rowid, terms, text) VALUES (?, ?, ?)", [added, indexed.terms, indexed.message.text]
        )
        return added
