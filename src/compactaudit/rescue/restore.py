"""The brief for a compaction that is being made, whose boundary is not on disk yet. No source is read."""

from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.items import extract, subtract
from compactaudit.model import Scope
from compactaudit.rescue.brief import write_brief


class Brief(NamedTuple):
    """An extract of what a compaction left out."""

    text: str
    """Empty when there is nothing to say."""
    n_user: int
    """How many passages of the user's it holds."""
    n_assistant: int


def live_brief(path: Path, summary: str | None) -> Brief:
    """What a summary lacks of the conversation so far. With no summary, the user's words alone."""
    transcript = open_transcript(path)
    list(transcript.sides(0))
    sides = transcript.live()._replace(summary=transcript.bare_summary(summary or "") or " ")
    text = write_brief([subtract(sides, transcript, Scope.CONVERSATION, extract).audit])
    return Brief(text, text.count("(me, line"), text.count("(you, line"))
