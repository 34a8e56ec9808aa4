"""What the hooks did, a line each. It holds counts and errors, and none of the conversation."""

import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from compactaudit.system.folders import cache_folder, private_file

_MAX_BYTES = 64 << 10
_MAX_MESSAGE = 400


class Outcome(StrEnum):
    """How a hook's work ended."""

    RESTORED = "restored"
    SKIPPED = "skipped"
    FAILED = "failed"


class Entry(NamedTuple):
    """One line of the log, whose fields are separated by tabs."""

    time: str
    outcome: str
    session: str
    """The start of its id. Empty when the input could not be read."""
    message: str


def log_file() -> Path:
    """Where the log is. When it is full, it replaces the one whose name ends in `.old`."""
    return cache_folder() / "hooks.log"


def record(outcome: Outcome, session: str, message: str) -> None:
    """Add a line, if the disk allows. A hook has nowhere else to say that it does not."""
    from compactaudit.text.masking import clean

    entry = Entry(
        time=time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime()),
        outcome=outcome,
        session="".join(filter(str.isalnum, session[:8])),
        message=" ".join(clean(message.encode(errors="replace").decode()).split())[:_MAX_MESSAGE],
    )
    with suppress(OSError):
        if private_file(log_file()).stat().st_size > _MAX_BYTES:
            log_file().replace(log_file().with_suffix(".old"))
        with private_file(log_file()).open("ab") as file:
            file.write("\t".join(entry).encode() + b"\n")


def record_failure(session: str, error: BaseException) -> None:
    """Add a line for an error."""
    record(Outcome.FAILED, session, f"{type(error).__name__}: {error}")


def entries() -> list[Entry]:
    """The log's lines, the newest first."""
    lines: list[str] = []
    for file in (log_file().with_suffix(".old"), log_file()):
        with suppress(FileNotFoundError):
            lines += file.read_text("utf-8", errors="replace").splitlines()
    rows = [line.split("\t") for line in reversed(lines)]
    return [Entry._make(row) for row in rows if len(row) == len(Entry._fields)]
