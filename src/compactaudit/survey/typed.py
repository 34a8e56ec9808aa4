"""The rules and facts that the user typed in one session."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Session, Speaker
from compactaudit.statements.finding import find_statements
from compactaudit.survey.period import Period
from compactaudit.text.masking import clean

_LONGEST = 300
"""A longer sentence makes no line for an instruction file."""


class Saying(NamedTuple):
    """One sentence of the user's, masked."""

    text: str
    kind: Kind
    weight: float
    line: int
    time: datetime | None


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
        for found in find_statements([own[key]._replace(text=clean(own[key].text)) for key in sorted(own)], ())
        if found.kind in (Kind.RULE, Kind.FACT) and not found.superseded_by and len(found.text) <= _LONGEST
        for line in found.lines
        if period.holds(times.get(line))
    ]
    marks = {f"{block.timestamp} {len(block.text)} {block.text[:20]}" for block in own.values() if block.timestamp}
    return Typed(session, sayings, frozenset(marks.union(each.key for each in session.compactions)))
