"""Puts notes in a folder: each whole or not at all, never over a file, and never twice."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.rescue.exchange import Exchanges
from compactaudit.rescue.losses import Loss
from compactaudit.rescue.notes import Note, compose
from compactaudit.rescue.quotes import Quote
from compactaudit.rescue.reading import markdown_files, read_note
from compactaudit.text.times import stamp

_ITEM = re.compile(r"^ +item: ['\"]?(\w+)", re.MULTILINE)


class Outcome(Enum):
    """What became of one item."""

    NEW = auto()
    ALREADY_THERE = auto()
    UNQUOTABLE = auto()
    """Its words are not on its transcript lines, so it can have no receipt."""


class Written(NamedTuple):
    """One item and its note."""

    loss: Loss
    outcome: Outcome
    path: Path | None = None


def write_notes(lost: Sequence[Loss], folder: Path, *, dry_run: bool = False) -> Iterator[Written]:
    """Write a note for each of one session's losses under `folder`, in its `memory` subfolder unless it is that."""
    memory = folder if Path(os.path.realpath(folder)).name == "memory" else folder / "memory"
    if blocked := next(
        (each for each in (memory, *memory.parents) if os.path.lexists(each) and not each.is_dir()), None
    ):
        raise CompactAuditError(f"{blocked} is not a folder. Pass a folder to --to.")
    if not lost:
        return
    exchanges, now = Exchanges(lost[0].audit.session, lost), datetime.now(UTC)
    existing = _rescued(folder)
    taken = {path.name.casefold() for path in memory.glob("*")}
    for loss in lost:
        exchange = exchanges.around(loss)
        if not exchange:
            yield Written(loss, Outcome.UNQUOTABLE)
        elif path := next((path for path, text in existing.get(loss.item.id, ()) if _cites(text, exchange.said)), None):
            yield Written(loss, Outcome.ALREADY_THERE, path)
        else:
            yield Written(loss, Outcome.NEW, _place(compose(loss, exchange, now), memory, taken, dry_run))


def _rescued(folder: Path) -> dict[str, list[tuple[Path, str]]]:
    """The notes of earlier runs by item id, even if they have been renamed or moved within the folder."""
    found: dict[str, list[tuple[Path, str]]] = {}
    for path in markdown_files(folder) if folder.is_dir() else ():
        if item := _ITEM.search(text := read_note(path)):
            found.setdefault(item[1], []).append((path, text))
    return found


def _cites(text: str, said: Quote) -> bool:
    """Whether a note is about this conversation. A fork or a copy has another session id but the same times."""
    return f"{said.receipt.partition('#')[0]}#" in text or bool(said.time and stamp(said.time) in text)


def _place(note: Note, memory: Path, taken: set[str], dry_run: bool) -> Path:
    names = chain([f"{note.stem}.md"], (f"{note.stem}-{n}.md" for n in count(2)))
    while True:
        path = memory / next(name for name in names if name.casefold() not in taken)
        taken.add(path.name.casefold())
        try:
            if not dry_run:
                _create(path, note.text)
        except FileExistsError:
            continue
        except OSError as error:
            raise CompactAuditError(f"Cannot write {path}: {error.strerror}. Pass another --to.") from error
        return path


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        # To the caller, this error would mean that the note's name is taken.
        raise NotADirectoryError(error.errno, "its folder is not a folder") from error
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        try:
            # Unlike a rename, a link fails if the name has been taken meanwhile.
            os.link(draft, path)
        except FileExistsError:
            raise
        except OSError:
            # This file system has no hard links, so the name is claimed first.
            path.touch(exist_ok=False)
            os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
