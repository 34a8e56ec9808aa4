"""Where the index is kept, and what is done when that file fails."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from compactaudit.agents.sessions import exists
from compactaudit.errors import CompactAuditError
from compactaudit.search.index import Index
from compactaudit.system.folders import cache_folder, private_file

Result = TypeVar("Result")

_SOUND_FILE_ERRORS = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL)


def cache_file() -> Path:
    """The index. Deleting it costs only time."""
    return cache_folder() / "search.sqlite3"


def with_index(work: Callable[[Index], Result], warn: Callable[[str], None]) -> Result:
    """Do some work on the cache. A damaged one is built anew, and one that cannot be written is done without."""
    try:
        return _with_cache(work)
    except (sqlite3.Error, OSError) as error:
        warn(f"Cannot use {cache_file()} ({error}), so every session was read afresh.")
    try:
        return _with_database(":memory:", work)
    except sqlite3.Error as error:
        raise CompactAuditError(f"Cannot search: {error}. Use a Python whose SQLite has FTS5.") from error


def forget_deleted() -> None:
    """Drop from the cache every session whose file has gone, in any project."""
    if os.path.exists(cache_file()):
        # A cache that cannot be written is reported when it is searched.
        with suppress(sqlite3.Error, OSError):
            _with_cache(lambda index: index.forget([path for path in index.stamps() if not exists(path)]))


def _with_cache(work: Callable[[Index], Result]) -> Result:
    try:
        return _with_database(private_file(cache_file()), work)
    except (sqlite3.Error, ValueError, TypeError, LookupError) as error:
        # SQLite does not notice damage inside a row, which shows as a value of the wrong kind.
        if getattr(error, "sqlite_errorcode", None) in _SOUND_FILE_ERRORS:
            raise
    for name in (f"{cache_file()}-journal", cache_file()):
        Path(name).unlink(missing_ok=True)
    return _with_database(private_file(cache_file()), work)


def _with_database(database: Path | str, work: Callable[[Index], Result]) -> Result:
    with closing(Index(database)) as index:
        index.prepare()
        return work(index)
