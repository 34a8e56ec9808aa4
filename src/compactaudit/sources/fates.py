"""The rule of which fate wins. It is the table under "Fates" in docs/method.md."""

from typing import NamedTuple

from compactaudit.model import Evidence, Fate
from compactaudit.sources.interface import NOT_HELD, Finding

_REBASED = "It is in a commit authored before the compaction and rewritten after, so it may not have been there yet."


class Outcome(NamedTuple):
    """Where a lost thing could be had."""

    fate: Fate
    evidence: Evidence | None = None
    later: Evidence | None = None
    reason: str | None = None


def decide(git: Finding, notes: Finding = NOT_HELD, disk: Finding = NOT_HELD) -> Outcome:
    """The first fate that applies."""
    later = _earliest(git.later, notes.later)
    if git.held:
        return Outcome(Fate.GIT, git.held)
    if git.rewritten and disk.held:
        return Outcome(Fate.GIT, git.rewritten._replace(line=disk.held.line))
    if notes.held:
        return Outcome(Fate.NOTES, notes.held, later)
    if git.in_committed_note:
        return Outcome(Fate(git.in_committed_note.source), git.in_committed_note)
    if doubt := git.doubt or notes.doubt or disk.doubt or (git.rewritten and _REBASED):
        return Outcome(Fate.UNCHECKED, disk.held, later, doubt)
    return Outcome(Fate.DISK if disk.held else Fate.NOWHERE, disk.held, later)


def _earliest(first: Evidence | None, second: Evidence | None) -> Evidence | None:
    if first and second and first.time and second.time:
        return first if first.time <= second.time else second
    return first or second
