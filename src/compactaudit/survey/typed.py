"""The rules and facts that the user typed in one session."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Session, Speaker
from compactaudit.statements.finding import Statement, find_statements
from compactaudit.survey.period import Period
from compactaudit.text.masking import clean
from compactaudit.text.words import is_unspaced

_LEAST_WEIGHT = 0.4
_LONGEST = 300
"""A longer sentence makes no line for an instruction file."""
_FEWEST_WORDS = 3
_FEWEST_CHARACTERS = 10
"""In a script without spaces."""
_PASSING = re.compile(r"(?i)[?？]$|\b(?:one[- ](?:time|off)|this (?:time|once)|(?:for|right) now|today)\b")
"""A question, or something that was meant for the moment."""
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:also|and|but|so|please|yes)\b[, ]+|(?:again|btw|fyi|no|ok|okay|remember|reminder)[,:.!] +"
    r"|(?:as|like) I said(?: before)?[,:] +|I (?:already )?told you(?: already| before)?[,:] +|[-*] +)+"
)


class Saying(NamedTuple):
    """One sentence of the user's, masked."""

    text: str
    kind: Kind
    weight: float
    line: int
    time: datetime | None

    @property
    def as_line(self) -> str:
        """The sentence without the words that tied it to its conversation."""
        words = _LEAD_IN.sub("", self.text) or self.text
        first = words.split()[0]
        return words[0].upper() + words[1:] if first.replace("'", "").isalpha() and first.islower() else words

    @property
    def is_sentence(self) -> bool:
        """Whether it says enough to stand alone."""
        return len(self.text.split()) >= _FEWEST_WORDS or sum(map(is_unspaced, self.text)) >= _FEWEST_CHARACTERS


class Typed(NamedTuple):
    """What the user typed in one file."""

    session: Session
    sayings: list[Saying]
    marks: frozenset[str]
    """One for each message and compaction. Files that share a mark are forks or copies of one session."""


def read_typed(session: Session, blocks: Iterable[Block], period: Period) -> Typed:
    """The rules and facts among these blocks that were typed in the period and not taken back."""
    own = {
        (block.line, block.text): block
        for block in blocks
        if block.speaker is Speaker.USER and block.channel is Channel.PROSE
    }
    times = {block.line: block.time for block in own.values()}
    sayings = [
        Saying(" ".join(found.text.split()), found.kind, found.weight, line, times.get(line))
        for found in find_statements(
            [own[key]._replace(text=clean(own[key].text)) for key in sorted(own)], (), n_characters=0
        )
        if _may_stand(found)
        for line in found.lines
        if period.holds(times.get(line))
    ]
    marks = {f"{block.timestamp} {len(block.text)} {block.text[:20]}" for block in own.values() if block.timestamp}
    return Typed(session, sayings, frozenset(marks.union(each.key for each in session.compactions)))


def _may_stand(found: Statement) -> bool:
    is_likely = found.kind in (Kind.RULE, Kind.FACT) and found.weight >= _LEAST_WEIGHT
    return is_likely and not _PASSING.search(found.text) and not found.superseded_by and len(found.text) <= _LONGEST
