"""Checks that what a note cites is real: commits, files, transcript lines and the words on them."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import blocks_by_line, exists, find_session, session_id
from compactaudit.conversation.types import Block
from compactaudit.errors import SourceError, TranscriptError
from compactaudit.rescue.quotes import Quote, words_of
from compactaudit.review.wording import Quotable
from compactaudit.search.archive import archived_lines
from compactaudit.sources.git.runner import Git
from compactaudit.sources.notes.places import wiki_home
from compactaudit.system.checkouts import Checkout, find_checkout
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.times import parse_time

CANNOT_CHECK = "cannot-check"

_FILE_AND_LINE = re.compile(r"(?P<path>.*?)(?:(?:#L|:)(?P<line>\d{1,9})(?:-L?\d+)?|#[^/]*)?", re.DOTALL)
_TIME_SLACK = timedelta(minutes=1)


class Fault(NamedTuple):
    """What is wrong with a citation, or why that cannot be known."""

    code: str
    message: str


class Project:
    """The repositories and folders that cited commits and files are looked for in."""

    def __init__(self, notes: Path, repos: Sequence[Path]) -> None:
        found = [find_checkout(folder) if folder.is_dir() else None for folder in repos or (Path.cwd(), notes)]
        if repos and None in found:
            raise SourceError(f"{repos[found.index(None)]} is not a git repository. Pass another --repo.")
        self._checkouts = list(dict.fromkeys(filter(None, found)))
        self._folders = [notes, Path.cwd(), *(each.root for each in self._checkouts if each.root)]
        # A repository of notes alone cites other projects, so not finding something in it proves nothing.
        self._code = self._checkouts if repos else [each for each in self._checkouts if not _holds_notes_alone(each)]
        self._has_object = cache(self._look_up)

    def check_commit(self, commit: str) -> Fault | None:
        """Whether some repository has this commit."""
        if self._has_object(f"{commit}^{{commit}}"):
            return None
        if not self._code:
            return Fault(CANNOT_CHECK, f"No project's repository is known, so lint cannot check {commit}. Pass --repo.")
        if any((each.git_dir / "shallow").exists() for each in self._code):
            return Fault(CANNOT_CHECK, f"The clone is shallow, so lint cannot check {commit}. Fetch its history.")
        return Fault("missing-commit", f"There is no commit {commit} in {self._names()}.")

    def check_file(self, target: str, note: Path) -> Fault | None:
        """Whether a file exists and reaches the cited line. A relative path may start at the note or the project."""
        parts = _FILE_AND_LINE.fullmatch(target)
        name, line = (parts["path"], int(parts["line"] or 0)) if parts else (target, 0)
        candidates = [folder / os.path.expanduser(name) for folder in (note.parent, *self._folders)]
        if existing := [path for path in candidates if os.path.exists(path)]:
            if not line or any(not path.is_file() or _reaches(path, line) for path in existing):
                return None
            return Fault("missing-line", f"{name} has no line {line}.")
        if any(not each.root for each in self._checkouts) and self._has_object(f"HEAD:{name}"):
            return None
        if self._code or os.path.isabs(name):
            return Fault("missing-file", f"There is no file {name}.")
        return Fault(CANNOT_CHECK, f"No project's repository is known, so lint cannot check {name}. Pass --repo.")

    def _look_up(self, name: str) -> bool:
        answers = (
            Git(each.git_dir).run("cat-file", "--batch-check", given=f"{name}\n".encode()) for each in self._checkouts
        )
        return any(not answer.rstrip().endswith(b"missing") for answer in answers)

    def _names(self) -> str:
        return " or ".join(str(each.main_root) for each in self._code)


def _holds_notes_alone(checkout: Checkout) -> bool:
    home = Path(os.path.realpath(os.path.expanduser(wiki_home())))
    return checkout.root == home or (checkout.main_root / "memory" / "MEMORY.md").exists()


def _reaches(path: Path, line: int) -> bool:
    with path.open("rb") as file:
        return any(number >= line for number, _ in enumerate(file, 1))


def read_cited(session: str, hint: str | None, lines: Collection[int | None]) -> "CitedLines | None":
    """Some lines of a session, from where the note says that it is, else from the agent's folders or the archive."""
    hinted = Path(os.path.expanduser(hint or ""))
    with suppress(TranscriptError, ValueError, RuntimeError, OSError):
        path = hinted if hint and exists(hinted) and session_id(hinted) == session else find_session(session)
        return CitedLines(blocks_by_line(path), lines, is_archive=False)
    archived = archived_lines(session)
    return None if archived is None else CitedLines(archived, lines, is_archive=True)


class CitedLines:
    """The lines of one transcript that notes cite, read in one pass. The line `None` stands for all of them."""

    def __init__(
        self, records: Iterable[tuple[int, list[Block]]], wanted: Collection[int | None], is_archive: bool
    ) -> None:
        self._is_archive = is_archive
        self._blocks: dict[int, list[tuple[Block, Quotable]]] = {}
        for line, blocks in records:
            if line in wanted or None in wanted:
                self._blocks.setdefault(line, []).extend((block, Quotable(words_of(block))) for block in blocks)

    def check(self, quote: Quote, time: str | None = None) -> Fault | None:
        """Whether the line exists, has the words, and has them from that speaker at that time."""
        fault = self._fault(quote, time)
        if fault and self._is_archive:
            # The archive holds only part of each line, so it can confirm a quote and never disprove one.
            return Fault(CANNOT_CHECK, f"Session {quote.session} has expired, and its archive cannot confirm this.")
        return fault

    def _fault(self, quote: Quote, time: str | None) -> Fault | None:
        where = (
            f"line {quote.line} of session {quote.session}" if quote.line else f"any line of session {quote.session}"
        )
        if quote.line is not None and quote.line not in self._blocks:
            return Fault("missing-line", f"There is no record on {where}.")
        if not quote.text:
            return None
        cited = self._blocks[quote.line] if quote.line else [each for line in self._blocks.values() for each in line]
        masked = clean(quote.text)
        blocks = [block for block, text in cited if text.holds(quote.text) or text.holds(masked)]
        if not blocks:
            return Fault("wrong-quote", f'The quote "{one_line(masked, 60)}" is not on {where}.')
        if quote.speaker and all(block.speaker is not quote.speaker for block in blocks):
            return Fault(
                "wrong-speaker", f"The words on {where} are the {blocks[0].speaker}'s, not the {quote.speaker}'s."
            )
        claimed = parse_time(time) if time and "T" in time else None
        if claimed and all(block.time and abs(block.time - claimed) > _TIME_SLACK for block in blocks):
            return Fault("wrong-time", f"The words on {where} date from {blocks[0].timestamp}, not {time}.")
        return None
