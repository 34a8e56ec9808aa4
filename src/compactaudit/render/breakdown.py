"""The figures of a report, whichever format draws them. They count known items only."""

from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.model import Audit, Family, Fate, KeptBy, Kind, Label, Share, Survival, Tally
from compactaudit.render.losses import known_items
from compactaudit.render.phrases import Wording, counted, joined, token_change

FAMILIES = (Family.STATEMENT, Family.NAME)
"""Statements come first: they are what hurts."""
TITLES = {Family.STATEMENT: "Statements and context items", Family.NAME: "Names"}


class Row(NamedTuple):
    """One bar of the breakdown."""

    title: str
    share: Share
    tone: str
    """The fate whose colour it takes, or `dropped`."""
    detail: str = ""


def total(audits: Sequence[Audit]) -> Tally:
    """The audits' tallies added together."""
    return Tally.of(known_items(audits))


def families(tally: Tally) -> dict[Family, Tally]:
    """The tally of each family that occurs."""
    return {family: part for family in FAMILIES if (part := tally.only(family)).total}


def by_kind(tally: Tally) -> dict[Kind, Tally]:
    """The tally of each kind that occurs."""
    return {kind: part for whole in families(tally).values() for kind in Kind if (part := whole.only(kind)).total}


def fate_columns(tally: Tally) -> list[Fate]:
    """The fates that a table needs. `unchecked` is one only when it occurs."""
    return [fate for fate in Fate if fate is not Fate.UNCHECKED or tally.count(fate)]


def kept_and_dropped(tally: Tally, wording: Wording) -> list[Row]:
    """The two parts of the whole."""
    by_hook = tally.restored.part
    counts = {
        "by the summary": tally.kept_by(KeptBy.SUMMARY).part,
        "by the rest": tally.kept_by(KeptBy.PRESERVED, KeptBy.ATTACHMENT).part - by_hook,
        "by the hook": by_hook,
    }
    kept = ", ".join(f"{n:,} {how}" for how, n in counts.items() if n)
    return [Row("kept", tally.kept, Fate.KEPT, kept), Row(wording.absent, tally.dropped, "dropped")]


def where_held(tally: Tally) -> list[Row]:
    """The parts of what was dropped. They add up to it."""
    if not tally.dropped.part:
        return []
    counts = {"only on disk": tally.count(Fate.DISK), "nowhere": tally.count(Fate.NOWHERE)}
    neither = ", ".join(f"{n:,} {where}" for where, n in counts.items() if n)
    rows = [
        Row("git", tally.of_dropped(Fate.GIT), Fate.GIT),
        Row("notes", tally.of_dropped(Fate.NOTES), Fate.NOTES),
        Row("neither", tally.neither, Fate.NOWHERE, neither),
    ]
    if tally.count(Fate.UNCHECKED):
        rows.append(Row("unchecked", tally.of_dropped(Fate.UNCHECKED), Fate.UNCHECKED))
    return rows


def sizes(audit: Audit) -> str:
    """How much went in and how much came out. Empty when that is not known."""
    if not (size := audit.size):
        return ""
    before = f"{counted(size.messages, 'message')} ({counted(size.characters, 'character')})"
    rest = size.after_characters - size.summary_characters
    if audit.compaction.is_live:
        return f"{before} so far."
    if audit.summary_hidden:
        text = f"{before} were compacted, and {rest:,} characters stayed readable."
    elif size.summary_characters:
        text = f"{before} became a summary of {size.summary_characters:,} ({size.summary_share.percent})"
        text += f", with {rest:,} more preserved or attached." if rest > 0 else "."
    else:
        text = f"{before} were cut to {size.after_characters:,}, with no summary."
    if tokens := token_change(audit.compaction):
        text += f" The context {'went from' if audit.compaction.tokens_after else 'held'} {tokens}."
    return text


def labels(tally: Tally, wording: Wording) -> str:
    """What a person has made of the residue. Empty when there is nothing to label, or nothing is known to be gone."""
    asked = tally.labelled().whole
    if not asked or wording.absent != Survival.DROPPED:
        return ""
    items = f"{counted(asked, 'item')} not found in git or the notes"
    if tally.labelled(None).part == asked:
        return f"No labels yet on the {items}."
    parts = [f"{n:,} {label or 'unlabelled'}" for label in (*Label, None) if (n := tally.labelled(label).part)]
    return f"Of the {items}: {joined(parts)}."
