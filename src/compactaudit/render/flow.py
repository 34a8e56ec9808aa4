"""Lays out the picture of a family: one bar for everything, and under it a bar for each part that splits further."""

from typing import NamedTuple

from compactaudit.model import LABELLABLE, Fate, Label, Share, Tally
from compactaudit.render.breakdown import where_held
from compactaudit.render.phrases import Wording

_PLACE_WORDS = {"git": "in git", "notes": "in notes", "neither": "in neither", "unchecked": "unchecked"}


class Part(NamedTuple):
    """A group of items, drawn as a stretch of a bar."""

    title: str
    share: Share
    tone: str
    """The CSS class that colours it."""
    query: str
    """The filter that lists its items."""


class Level(NamedTuple):
    """A bar. Its parts add up to its whole."""

    whole: Part
    parts: list[Part]
    source: tuple[float, float] | None = None
    """Where the whole starts and ends in the bar above, in percent."""


def levels(tally: Tally, wording: Wording) -> list[Level]:
    """All the items; then those that were dropped; then those in neither git nor the notes."""
    dropped = Part(wording.absent, tally.dropped, "dropped", "fate=dropped")
    whole = Part("in all", Share(tally.total, tally.total), "all", "")
    found = [Level(whole, [Part("kept", tally.kept, Fate.KEPT, "fate=kept"), dropped])]
    places = [Part(_PLACE_WORDS[row.title], row.share, row.tone, f"fate={row.title}") for row in where_held(tally)]
    if places:
        found.append(_split(found[-1], dropped, places))
    if n_neither := tally.neither.part:
        residue = [
            Part("only on disk", Share(tally.count(Fate.DISK), n_neither), Fate.DISK, "fate=disk"),
            Part("held nowhere", Share(tally.count(Fate.NOWHERE), n_neither), Fate.NOWHERE, "fate=nowhere"),
        ]
        found.append(_split(found[-1], next(part for part in places if part.tone == Fate.NOWHERE), residue))
    return found


def label_level(tally: Tally) -> Level | None:
    """What a person has made of the items that nothing safe holds, once they have labelled any."""
    if not tally.labelled(*Label).part:
        return None
    parts = [
        Part(label or "unlabelled", share, _label_tone(label), f"label={label or 'unlabelled'}")
        for label in (*Label, None)
        if (share := tally.labelled(label)).part
    ]
    asked = Share(tally.count(*LABELLABLE), tally.total)
    return Level(Part("to label", asked, "all", "fate=unsafe"), parts)


def _label_tone(label: Label | None) -> str:
    return "dropped" if label is None else Fate.KEPT if label.harmless else Fate.NOWHERE


def _split(above: Level, whole: Part, parts: list[Part]) -> Level:
    start = sum(part.share.fraction for part in above.parts[: above.parts.index(whole)])
    return Level(whole, parts, (round(100 * start, 1), round(100 * (start + whole.share.fraction), 1)))
