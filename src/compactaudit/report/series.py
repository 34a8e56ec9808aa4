"""What a report says about several compactions of one session. An item is followed by its id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from compactaudit.model import Audit, Compaction, Family, Fate, Item, Kind, Share, Tally
from compactaudit.render.breakdown import by_kind, families, total, where_held
from compactaudit.render.phrases import Wording, duration, moment

GENERATIONS = ("1st", "2nd", "3rd", "later")
CAPTION = "Items kept, out of those that were meeting their first compaction, their second in a row, and so on."


class Step(NamedTuple):
    """An item at one compaction."""

    audit: Audit
    item: Item
    generation: int
    """How many compactions in a row had kept it before."""


class Curve(NamedTuple):
    """How one family or kind survived."""

    which: Family | Kind
    shares: list[Share]
    """One for each generation that occurs."""


def curves(audits: Sequence[Audit]) -> list[Curve]:
    """Each family's survival, followed by that of its kinds. Every row adds up to its tally."""
    items: dict[int, list[Item]] = defaultdict(list)
    for steps in _courses(audits).values():
        for step in steps:
            if step.item.is_known:
                items[min(step.generation, len(GENERATIONS) - 1)].append(step.item)
    tallies = [Tally.of(items[generation]) for generation in range(max(items, default=0) + 1)]
    rows: list[Family | Kind] = []
    for family, tally in families(total(audits)).items():
        rows += [family, *by_kind(tally)]
    return [Curve(which, [tally.only(which).kept for tally in tallies]) for which in rows]


def histories(audits: Sequence[Audit]) -> dict[str, str]:
    """What each compaction made of an item, by its id, for those that met more than one."""
    return {id_: ", ".join(_events(steps)) for id_, steps in _courses(audits).items() if steps[1:]}


def late_losses(audits: Sequence[Audit]) -> list[Step]:
    """The known statements that came through a compaction and not through a later one, rules first."""
    late = [
        step
        for steps in _courses(audits).values()
        for step in steps
        if step.generation and step.item.fate is not Fate.KEPT and step.item.family is Family.STATEMENT
    ]
    standing = [step for step in late if step.item.is_known and not step.item.superseded_by]
    return sorted(standing, key=lambda step: (step.item.kind is not Kind.RULE, -step.item.weight))


def tables(audits: Sequence[Audit]) -> dict[str, list[list[str]]]:
    """The timeline and each family's counts, by their titles."""
    found = {"The compactions": timeline(audits)}
    for family in families(total(audits)):
        found[f"{family.capitalize()}s at each compaction"] = counts_table(audits, family)
    return found


def counts_table(audits: Sequence[Audit], family: Family) -> list[list[str]]:
    """A header, a row for each compaction and one for all. In each, dropped = git + notes + neither + unchecked."""
    whole = total(audits).only(family)
    places = [row.title for row in where_held(whole)]

    def cells(tally: Tally) -> list[str]:
        held = {row.title: row.share.part for row in where_held(tally)}
        return [f"{n:,}" for n in (tally.kept.part, tally.dropped.part, *(held.get(place, 0) for place in places))]

    rows = [[str(audit.compaction.number), *cells(audit.known.only(family))] for audit in audits]
    return [["No.", "kept", Wording.of(*audits).absent, *places], *rows, ["all", *cells(whole)]]


def timeline(audits: Sequence[Audit]) -> list[list[str]]:
    """A header, and a row for each compaction with the time and tokens since the one before."""
    compactions = [audit.compaction for audit in audits]
    gaps = [["-", "-"], *(_gap(earlier, later) for earlier, later in pairwise(compactions))]
    rows = [["No.", "Time (UTC)", "After", "Grew by", "Tokens"]]
    for each, gap in zip(compactions, gaps, strict=True):
        tokens = f"{each.tokens_before:,}" if each.tokens_before else "-"
        rows.append([str(each.number), moment(each.time).removesuffix(" UTC"), *gap, tokens])
    return rows


def _gap(earlier: Compaction, later: Compaction) -> list[str]:
    """The time that passed between two compactions, and how far the context grew."""
    start, end = earlier.time, later.time
    low, high = earlier.tokens_after, later.tokens_before
    return [
        duration(end - start) if start and end and end >= start else "-",
        f"{high - low:,}" if low and high and high >= low else "-",
    ]


def _courses(audits: Sequence[Audit]) -> dict[str, list[Step]]:
    courses: dict[str, list[Step]] = defaultdict(list)
    for audit in audits:
        for item in audit.items:
            steps = courses[item.id]
            is_carried = bool(steps) and _carries(steps[-1], audit)
            steps.append(Step(audit, item, steps[-1].generation + 1 if is_carried else 0))
    return courses


def _carries(step: Step, audit: Audit) -> bool:
    return step.item.fate is Fate.KEPT and step.audit.compaction.number + 1 == audit.compaction.number


def _events(steps: Sequence[Step]) -> Iterator[str]:
    """`kept by compactions 1 to 3`, `dropped at compaction 4`."""
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        number = step.audit.compaction.number
        if step.item.fate is not Fate.KEPT:
            yield f"{Wording.of(step.audit).survival(step.item)} at compaction {number}"
        elif not (following and following.generation and following.item.fate is Fate.KEPT):
            first = number - step.generation
            yield f"kept by compactions {first} to {number}" if step.generation else f"kept by compaction {number}"
