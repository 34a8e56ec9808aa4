"""Checks a note's quotes against the transcript lines that it cites."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from compactaudit.agents.sessions import blocks_by_line, exists, find_session, session_id
from compactaudit.conversation.types import Block
from compactaudit.errors import TranscriptError
from compactaudit.rescue.evidence import CANNOT_CHECK, Fault
from compactaudit.rescue.quotes import Quote, words_of
from compactaudit.review.wording import Quotable
from compactaudit.search.archive import archived_lines
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.times import parse_time

_TIME_SLACK = timedelta(minutes=1)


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
