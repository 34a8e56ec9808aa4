"""Keeps each session's masked prose in the user's data folder, for those who switch that on.

A session is one JSON Lines file: a heading, then a message a line. `docs/search.md` describes the format.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import orjson

from compactaudit.agents.sessions import change_stamp, exists, session_id
from compactaudit.conversation.types import Block, Channel
from compactaudit.errors import CompactAuditError, TranscriptError
from compactaudit.model import Progress, Speaker, no_progress
from compactaudit.search.prose import Message, Origin, Prose, read_prose
from compactaudit.system.files import write_whole
from compactaudit.system.folders import data_folder, private_file
from compactaudit.text.masking import clean

FORMAT = 1

_SWITCH = "on"


class Entry(NamedTuple):
    """One archived session."""

    file: Path
    origin: Origin
    transcript: Path
    stamp: str
    """The transcript's change stamp when it was read."""


def archive_folder() -> Path:
    """Where the archive is. Deleting this folder deletes the archive, and switches it off."""
    return data_folder() / "archive"


def is_on() -> bool:
    """Whether sessions are being archived."""
    return os.path.exists(archive_folder() / _SWITCH)


def switch_on() -> None:
    """Start archiving sessions."""
    private_file(archive_folder() / _SWITCH)


def switch_off() -> None:
    """Stop archiving sessions. What is archived stays."""
    (archive_folder() / _SWITCH).unlink(missing_ok=True)


def keep_session(path: Path) -> None:
    """Archive a session as it is now, if the archive is on. What a rewritten transcript has lost stays archived."""
    if not is_on():
        return
    path = Path(os.path.realpath(path))
    stamp = change_stamp(path)
    file = _file_for(path)
    earlier = _read_entry(file) if file.exists() else None
    if earlier and earlier.stamp == stamp:
        return
    origin, messages = read_prose(path)
    if earlier and _is_pruned(read_archived(file).messages, messages):
        with suppress(FileNotFoundError):  # Another run has just done the same.
            file.replace(file.with_suffix(f".{_digest(file.read_bytes())}.jsonl"))
    heading = {
        "format": FORMAT,
        "session": origin.session,
        "agent": origin.agent,
        "line_unit": origin.line_unit,
        "project": origin.project,
        "transcript": os.fsencode(path).decode(errors="replace"),
        "stamp": stamp,
    }
    rows = [heading, *(message._asdict() for message in messages)]
    write_whole(file, b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows]))


def keep_sessions(paths: Sequence[Path], progress: Progress = no_progress) -> list[str]:
    """Archive several sessions, if the archive is on. Returns a warning for each that could not be written."""
    warnings = []
    for done, path in enumerate(paths if is_on() else ()):
        progress("Archiving sessions", done, len(paths))
        try:
            keep_session(path)
        except TranscriptError:
            continue  # Agents leave files that hold no message.
        except (CompactAuditError, OSError) as error:
            warnings.append(f"Session {session_id(path)} was not archived: {error}")
    return warnings


def orphans() -> tuple[list[Entry], list[str]]:
    """The archived sessions that no transcript holds any more, and a warning for each unreadable file."""
    entries, warnings = [], []
    for file in sorted(archive_folder().glob("*.jsonl")):
        try:
            entry = _read_entry(file)
        except CompactAuditError as error:
            warnings.append(str(error))
            continue
        if not exists(entry.transcript) or file != _file_for(entry.transcript):
            entries.append(entry)
    return entries, warnings


def is_archived(path: Path) -> bool:
    """Whether a path is one of the archive's files."""
    return path.parent == archive_folder()


def read_archived(file: Path) -> Prose:
    """The prose in one of the archive's files, masked again by this release's rules."""
    origin = _read_entry(file).origin
    with _reading(file):
        rows = map(orjson.loads, file.read_bytes().splitlines()[1:])
        messages = [
            Message(int(row["line"]), Speaker(row["speaker"]), row["time"], clean(row["text"]), bool(row["picked"]))
            for row in rows
        ]
    return Prose(origin, messages)


def archived_lines(session: str) -> Iterator[tuple[int, list[Block]]] | None:
    """An archived session's lines that hold prose, each with its blocks. `None` if it is not archived."""
    files = sorted(archive_folder().glob(f"{_file_stem(session)}.*.jsonl"))
    if not files:
        return None
    blocks = [
        Block(each.line, each.speaker, Channel.CHOICE if each.picked else Channel.PROSE, each.text, timestamp=each.time)
        for file in files
        for each in read_archived(file).messages
    ]
    blocks.sort(key=lambda block: block.line)
    return ((line, list(group)) for line, group in groupby(blocks, lambda block: block.line))


def _file_stem(session: str) -> str:
    return re.sub(r"[^\w-]", "_", clean(session), flags=re.ASCII)[:100]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _file_for(transcript: Path) -> Path:
    """One session can be filed in two places, so the name depends on the whole path."""
    return archive_folder() / f"{_file_stem(session_id(transcript))}.{_digest(os.fsencode(transcript))}.jsonl"


def _is_pruned(old: Sequence[Message], new: Sequence[Message]) -> bool:
    """Whether messages have gone, and not by a rewind, which goes on below the old lines and moves none of them."""
    if {message.text for message in old} <= {message.text for message in new}:
        return False
    above = {message for message in new if message.line <= old[-1].line}
    return len(above) == len(new) or not above.issubset(old)


def _read_entry(file: Path) -> Entry:
    with _reading(file), file.open("rb") as lines:
        heading = orjson.loads(lines.readline())
        if heading["format"] > FORMAT:
            raise CompactAuditError(f"{file} was written by a newer compactaudit. Upgrade to read it.")
        origin = Origin(
            session=clean(heading["session"]),
            agent=clean(heading["agent"]),
            line_unit=clean(heading["line_unit"]),
            project=heading["project"] and clean(heading["project"]),
            archived=True,
        )
        return Entry(file, origin, Path(heading["transcript"]), heading["stamp"])


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CompactAuditError(f"Cannot read {file}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise CompactAuditError(f"{file} is damaged. Repair or delete it.") from error
