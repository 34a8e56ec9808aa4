"""The tally, which every figure comes from."""

import random

import pytest

from compactaudit import Family, Fate, Item, Kind, Label, Speaker, Survival, Tally


def item(fate, label=None, kind=Kind.RULE):
    survival = Survival.VERBATIM if fate is Fate.KEPT else Survival.DROPPED
    words = {"id": "a", "text": "a", "quote": "a", "lines": (1,), "quote_line": 1, "speaker": Speaker.USER}
    return Item(**words, kind=kind, survival=survival, fate=fate, label=label)


@pytest.mark.parametrize(
    ("fate", "label", "expected"),
    [
        (Fate.NOWHERE, Label.INSTRUCTION, (1, 1)),
        (Fate.NOWHERE, Label.DELIBERATION, (1, 1)),
        (Fate.NOWHERE, None, (0, 1)),
        (Fate.NOWHERE, Label.NOISE, (0, 0)),
        (Fate.NOWHERE, Label.OUTDATED, (0, 0)),
        (Fate.UNCHECKED, Label.INSTRUCTION, (0, 1)),
        (Fate.UNCHECKED, None, (0, 1)),
        (Fate.UNCHECKED, Label.RECOVERABLE, (0, 0)),
        *((fate, Label.INSTRUCTION, (0, 0)) for fate in (Fate.KEPT, Fate.GIT, Fate.NOTES, Fate.DISK)),
    ],
)
def test_only_what_is_held_nowhere_is_surely_gone_for_good(fate, label, expected):
    assert Tally.of([item(fate, label)]).gone_for_good == expected


@pytest.mark.parametrize("seed", range(10))
def test_the_parts_add_up_however_items_are_split(seed):
    pick = random.Random(seed).choice
    items = [item(pick(list(Fate)), pick([None, *Label]), pick(list(Kind))) for _ in range(60)]
    tally = Tally.of(items)
    assert Tally.of(items[:seed]) + Tally.of(items[seed:]) == tally
    assert sum(tally.only(family).total for family in Family) == tally.total == 60
    assert tally.dropped.part == tally.count(Fate.GIT, Fate.NOTES, Fate.UNCHECKED) + tally.neither.part
    assert tally.neither.part == sum(each.fate in (Fate.DISK, Fate.NOWHERE) for each in items)
