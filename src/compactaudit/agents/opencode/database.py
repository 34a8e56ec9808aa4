"""Reads OpenCode's SQLite database, which may be in use, without changing it or its folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.common.files import parsed_object
from compactaudit.agents.unknown import unknown_format
from compactaudit.agents.values import Json, as_count, as_text
from compactaudit.errors import TranscriptError
from compactaudit.text.masking import clean

_WAL_FLAG = slice(18, 19)
"""The byte of the header that is 2 in a database that has a write-ahead log."""
_PARTS_OF_SESSION = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id"
_PARTS_OF_MESSAGE = "SELECT message_id, data FROM part WHERE message_id = ? ORDER BY id"


class Row(NamedTuple):
    """What the table of sessions says about one."""

    directory: str
    is_child: bool
    """A subagent's."""
    modified: float
    stamp: str
    """Changes whenever a message is added, finished or removed."""


@contextmanager
def _connection(file: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees one moment of the database."""
    try:
        real = file.resolve()
        with real.open("rb") as opened:
            is_at_rest = opened.read(20)[_WAL_FLAG] == b"\x02" and not os.path.exists(f"{real}-wal")
        # Even a read-only connection creates the log's two files, unless it is told that nobody is writing.
        mode = "immutable=1" if is_at_rest else "mode=ro"
        with closing(sqlite3.connect(f"{real.as_uri()}?{mode}", uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.row_factory = sqlite3.Row
            connection.execute("BEGIN")
            yield connection
    except OSError as error:
        raise TranscriptError(f"Cannot read {file}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise TranscriptError(
            f"Cannot read {file} as an OpenCode database in a format that compactaudit knows: {clean(str(error))}."
        ) from error


def rows(file: Path) -> dict[str, Row]:
    """Every session of a database, by its id."""
    return _rows(file, (_file_stamp(file), _file_stamp(f"{file.resolve()}-wal")))


def _file_stamp(file: Path | str) -> tuple[int, int]:
    try:
        status = os.stat(file)
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=8)
def _rows(file: Path, file_stamps: object) -> dict[str, Row]:
    """Callers ask about each session in turn, so the answer is kept for as long as the files do not change."""
    with _connection(file) as connection:
        changed = "time_updated" if "time_updated" in _columns(connection, "message") else "time_created"
        query = f"SELECT session_id, count(*), max({changed}) FROM message GROUP BY session_id"
        messages = {session_id: (count, time) for session_id, count, time in connection.execute(query)}
        found = {}
        for session in map(dict, connection.execute("SELECT * FROM session")):
            count, time = messages.get(session.get("id"), (0, 0))
            updated = max(as_count(time) or 0, as_count(session.get("time_updated")) or 0)
            found[as_text(session.get("id"))] = Row(
                directory=as_text(session.get("directory")),
                is_child=bool(session.get("parent_id")),
                modified=updated / 1000,
                stamp=f"{count}:{time}:{session.get('time_updated')}",
            )
        # An id becomes the last part of a path.
        return {name: row for name, row in found.items() if name.replace("_", "").replace("-", "").isalnum()}


def _columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {column["name"] for column in connection.execute(f"PRAGMA table_info({table})")}


def size_of(session: Path) -> int:
    """Roughly how many bytes a session's parts take."""
    with _connection(session.parent) as connection:
        query = "SELECT total(length(data)) FROM part WHERE session_id = ?"
        return int(connection.execute(query, (session.name,)).fetchone()[0])


def export(session: Path, quick: bool) -> Json:
    """A session as `opencode export` gives it. A quick one has only the parts of its first message and compactions."""
    with _connection(session.parent) as connection:
        row = connection.execute("SELECT * FROM session WHERE id = ?", (session.name,)).fetchone()
        if row is None:
            raise TranscriptError(f"{session.parent} has no session {session.name}. Run `compactaudit list`.")
        query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
        infos = {name: parsed_object(data) for name, data in connection.execute(query, (session.name,))}
        summaries = {name: info for name, info in infos.items() if info.get("summary") is True}
        if quick:
            wanted = {*list(infos)[:1], *summaries, *(as_text(info.get("parentID")) for info in summaries.values())}
            part_rows = [each for name in wanted for each in connection.execute(_PARTS_OF_MESSAGE, (name,))]
        else:
            part_rows = connection.execute(_PARTS_OF_SESSION, (session.name,)).fetchall()
        newer = _newer_messages(connection, session.name)
    # Some releases write each message in both forms, and then the older form is enough.
    if (newer and not infos) or newer.count("compaction") > len(summaries):
        raise unknown_format(session, "OpenCode", "version 2 messages")
    parts: dict[str, list[Json]] = {}
    for message_id, data in part_rows:
        parts.setdefault(message_id, []).append(parsed_object(data))
    columns = dict(row)
    return {
        "info": columns | {"parentID": columns.get("parent_id"), "revert": parsed_object(columns.get("revert"))},
        "messages": [{"info": info | {"id": name}, "parts": parts.get(name, [])} for name, info in infos.items()],
    }


def _newer_messages(connection: sqlite3.Connection, session_id: str) -> list[str]:
    """The type of each of a session's messages in the table of OpenCode's second format."""
    if not _columns(connection, "session_message"):
        return []
    query = "SELECT type FROM session_message WHERE session_id = ? AND type IN ('user', 'assistant', 'compaction')"
    return [kind for (kind,) in connection.execute(query, (session_id,))]
