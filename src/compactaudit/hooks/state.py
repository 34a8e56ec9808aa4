"""What one hook leaves for the next during a compaction: a few private files for each session.

Two installs run their hooks at the same moment, so each change is one step of the file system.
"""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from compactaudit.system.folders import cache_folder, private_file, private_folder

_SUMMARY_SECONDS = 3600
"""An older summary is not trusted to be this compaction's."""
_SUBAGENT_SECONDS = 900
"""A subagent's compaction that has not ended by then has failed."""
_KEEP_SECONDS = 7 * 86400


class Pending(NamedTuple):
    """A compaction that has begun, and whose brief has not been given."""

    time: float
    size: int
    """The transcript's bytes when it began. Its boundary will be written after them."""
    manual: bool
    agent_type: str


def state_folder() -> Path:
    """Where every session's files are."""
    return cache_folder() / "hooks"


class State:
    """One session's files."""

    def __init__(self, session: str, transcript: Path) -> None:
        self._prefix = f"{_plain(session)}-{zlib.crc32(os.fsencode(transcript)):08x}."

    def begin(self, pending: Pending) -> None:
        """Start a compaction, and forget what an earlier one left."""
        self._remove("summary", "given-*")
        self._write("pending", json.dumps(pending._asdict()))

    def pending(self) -> Pending | None:
        """The compaction under way, if there is one."""
        try:
            fields = json.loads(self._file("pending").read_bytes())
            return Pending(
                time=float(fields["time"]),
                size=int(fields["size"]),
                manual=bool(fields["manual"]),
                agent_type=str(fields["agent_type"]),
            )
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def keep_summary(self, summary: str) -> None:
        """Store a summary, masked."""
        from compactaudit.text.masking import clean

        self._write("summary", clean(summary.encode(errors="replace").decode()))

    def summary(self) -> str | None:
        """The summary of the compaction under way, if it has arrived."""
        file = self._file("summary")
        try:
            return file.read_text("utf-8", errors="replace") if _is_newer(file, _SUMMARY_SECONDS) else None
        except OSError:
            return None

    def claim(self, stretch: int) -> bool:
        """Whether the caller is the first to give the brief for the stretch that starts at this byte."""
        try:
            os.close(os.open(self._new_file(f"given-{stretch}"), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return False
        return True

    def finish(self) -> None:
        """End the compaction under way."""
        self._remove("pending", "summary")

    def subagent_began(self, agent_id: str) -> None:
        """Note that a subagent is being compacted."""
        private_file(self._file(f"subagent-{_plain(agent_id)}")).touch()

    def subagent_ended(self, agent_id: str) -> None:
        """Note that a subagent is no longer being compacted."""
        self._remove(f"subagent-{_plain(agent_id)}")

    def subagent_is_compacting(self) -> bool:
        """Whether a summary that arrives now may be a subagent's."""
        return any(_is_newer(file, _SUBAGENT_SECONDS) for file in state_folder().glob(f"{self._prefix}subagent-*"))

    def close(self) -> None:
        """Remove all but the note of a brief still owed, which a resumed session can use."""
        self._remove("summary", "given-*", "subagent-*")

    def _file(self, name: str) -> Path:
        return state_folder() / f"{self._prefix}{name}"

    def _new_file(self, name: str) -> Path:
        private_folder(state_folder())
        return self._file(name)

    def _write(self, name: str, text: str) -> None:
        from compactaudit.system.files import write_whole

        write_whole(private_file(self._file(name)), text.encode())

    def _remove(self, *patterns: str) -> None:
        for pattern in patterns:
            for file in state_folder().glob(self._prefix + pattern):
                file.unlink(missing_ok=True)


def sweep() -> None:
    """Remove the files of sessions that ended without a hook."""
    for file in state_folder().glob("*"):
        if not _is_newer(file, _SUMMARY_SECONDS if file.suffix == ".summary" else _KEEP_SECONDS):
            with suppress(OSError):
                file.unlink()


def _is_newer(file: Path, seconds: float) -> bool:
    try:
        return time.time() - file.stat().st_mtime < seconds
    except OSError:
        return False


def _plain(name: str) -> str:
    """An id as part of a file's name."""
    return "".join(character for character in name if character.isascii() and character.isalnum())[:64]
