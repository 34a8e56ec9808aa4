"""What a report says about the consequences of a compaction."""

from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.audit.consequences import redone
from compactaudit.model import Audit, Consequence
from compactaudit.render.phrases import counted, joined

TITLES = {"breach": "Possible breach", "repeated": "Said again", "reread": "Read again", "rerun": "Run again"}


class Incident(NamedTuple):
    """A lost statement that the user had to repeat, or that a later action may have broken."""

    consequence: Consequence
    statement: str


def incidents(audit: Audit) -> list[Incident]:
    """Each possible breach and repetition, with the words that were lost."""
    texts = {item.id: item.text for item in audit.items if item.is_known} if audit.consequences else {}
    return [Incident(each, texts[each.item]) for each in audit.consequences if each.item in texts]


def work_redone(audit: Audit) -> list[Consequence]:
    """The reads and commands that were done again, dearest first."""
    return sorted((each for each in audit.consequences if not each.item), key=lambda each: -each.tokens)


def redone_total(audit: Audit) -> str:
    """How much work was done again, and roughly what it cost. Empty when there was none."""
    reads, runs = redone(audit.consequences, "reread"), redone(audit.consequences, "rerun")
    parts = [counted(done.times, noun) for done, noun in ((reads, "file read"), (runs, "command")) if done.times]
    cost = counted(reads.tokens + runs.tokens, "token")
    return f"{joined(parts)} done again with nothing changed, costing about {cost}." if parts else ""


def incident_total(audits: Sequence[Audit]) -> str:
    """How many possible breaches and repetitions there were. Empty when there were none."""
    found = [each.consequence for audit in audits for each in incidents(audit)]
    breaches, repeats = redone(found, "breach").times, redone(found, "repeated").times
    parts = [
        counted(breaches, "possible breach of a rule", "possible breaches of rules") if breaches else "",
        f"{counted(repeats, 'statement')} that you had to repeat" if repeats else "",
    ]
    return f"{joined(filter(None, parts))}." if any(parts) else ""
