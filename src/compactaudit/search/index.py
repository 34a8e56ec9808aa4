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
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, stamp TEXT, complaint TEXT, n_messages INTEGER,
    session TEXT, agent TEXT, line_unit TEXT, project TEXT, archived INTEGER, bookmark TEXT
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
    bookmark: str | None = None
    after_line: int = 0
    """The messages are only those after this line, where the bookmark is. The cache has the others."""


class Refusal(NamedTuple):
    """A file that could not be read."""

    path: Path
    stamp: str
    complaint: str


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

    def bookmarks(self) -> dict[Path, str]:
        """Each cached file that had a bookmark when it was read."""
        rows = self._db.execute("SELECT path, bookmark FROM files WHERE bookmark IS NOT NULL")
        return {Path(os.fsdecode(path)): bookmark for path, bookmark in rows}

    def store(self, readings: Collection[Reading]) -> None:
        """Add or replace some files, in one step."""
        with self._transaction("IMMEDIATE"):
            released: set[int] = set()
            for reading in readings:
                released |= self._replace_end(reading) if reading.after_line else self._replace(reading)
            self._erase_unsaid(released)

    def forget(self, paths: Collection[Path]) -> None:
        """Drop some files, in one step."""
        if paths:
            with self._transaction("IMMEDIATE"):
                self._erase_unsaid({text for path in paths for text in self._remove(path)})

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

    def refused(self) -> list[Refusal]:
        """The files that could not be read."""
        rows = self._db.execute("SELECT path, stamp, complaint FROM files WHERE id IN scope AND complaint IS NOT NULL")
        return sorted(Refusal(Path(os.fsdecode(path)), stamp, complaint) for path, stamp, complaint in rows)

    def n_sessions(self) -> int:
        """How many files could be read."""
        return self._value("SELECT count(*) FROM files WHERE id IN scope AND complaint IS NULL")

    def n_texts(self) -> int:
        """How many different texts were said."""
        return self._value(f"SELECT count(*) FROM digests WHERE {_IN_SCOPE}")

    def with_any(self, terms: Iterable[str], start: str = "") -> dict[int, int]:
        """The texts that have any of these terms or one with that start, each with its number of terms."""
        choices = [f'"{term}"' for term in terms]
        if start:
            choices.append(f'"{start}"*')
        if not choices:
            return {}
        rows = self._db.execute(
            f"SELECT id, n_terms FROM texts CROSS JOIN digests ON id = texts.rowid WHERE texts MATCH ? AND {_IN_SCOPE}",
            [" OR ".join(choices)],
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

    def last_said(self, text: int) -> Stored:
        """The latest message with a text. Of its copies in forks, the one in the longest transcript is taken."""
        row = self._db.execute(
            "SELECT file, position FROM messages JOIN files ON id = file WHERE text = ? AND +file IN scope "
            "ORDER BY time DESC, archived, n_messages DESC, path, position DESC LIMIT 1",
            [text],
        ).fetchone()
        return self.at(Place(*row))

    def texts_of(self, file: int) -> list[int]:
        """A session's texts in order."""
        rows = self._db.execute("SELECT text FROM messages WHERE file = ? ORDER BY position", [file])
        return [text for (text,) in rows]

    def at(self, place: Place) -> Stored:
        """The message at a place."""
        line, speaker, time, text, picked, terms = self._db.execute(
            "SELECT line, speaker, time, texts.text, picked, terms FROM messages "
            "CROSS JOIN texts ON texts.rowid = messages.text WHERE file = ? AND position = ?",
            place,
        ).fetchone()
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
        texts = self.texts_of(file)
        self._db.execute("DELETE FROM messages WHERE file = ?", [file])
        self._db.execute("DELETE FROM files WHERE id = ?", [file])
        return texts

    def _erase_unsaid(self, texts: Iterable[int]) -> None:
        """Leave no trace of those texts that no message has any more."""
        unsaid = [(text,) for text in texts if not self._value("SELECT 1 FROM messages WHERE text = ?", text)]
        if unsaid:
            self._db.executemany("DELETE FROM digests WHERE id = ?", unsaid)
            self._db.executemany("DELETE FROM texts WHERE rowid = ?", unsaid)
            # FTS5 only marks a deleted row's terms, until its segments are merged.
            self._db.execute("INSERT INTO texts (texts) VALUES ('optimize')")

    def _replace(self, reading: Reading) -> set[int]:
        """Store a whole file, and give the texts that it no longer has."""
        old = set(self._remove(reading.path))
        row = [os.fsencode(reading.path), reading.stamp, reading.complaint, len(reading.messages)]
        file = self._db.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [*row, *reading.origin, reading.bookmark]
        ).lastrowid
        return old.difference(self._add(file or 0, 0, reading))

    def _replace_end(self, reading: Reading) -> set[int]:
        """Store what follows a file's bookmark, and give the texts that this part no longer has."""
        query = "SELECT id FROM files WHERE path = ? AND bookmark = ?"
        file = self._value(query, os.fsencode(reading.path), reading.bookmark)
        if not file:  # Another run has just stored or dropped it.
            return set()
        n_kept = self._value("SELECT count(*) FROM messages WHERE file = ? AND line <= ?", file, reading.after_line)
        old = set(self.texts_of(file)[n_kept:])
        self._db.execute("DELETE FROM messages WHERE file = ? AND position >= ?", [file, n_kept])
        changes = [reading.stamp, n_kept + len(reading.messages), file]
        self._db.execute("UPDATE files SET stamp = ?, n_messages = ? WHERE id = ?", changes)
        return old.difference(self._add(file, n_kept, reading))

    def _add(self, file: int, first_position: int, reading: Reading) -> list[int]:
        """Store a file's messages, and give their texts."""
        texts = [self._text_id(each) for each in reading.messages]
        self._db.executemany(
            "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (file, position, text, message.line, message.speaker.value, message.time, message.picked)
                for position, (text, (message, _, _)) in enumerate(
                    zip(texts, reading.messages, strict=True), first_position
                )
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
