"""Pools the rows' tallies, and finds how much each share varies from one compaction to the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from compactaudit.model import Family, Fate, KeptBy, Kind, Share, Tally
from compactaudit.survey.rows import UNKNOWN, Row

_MEASURES: dict[str, Callable[[Tally], Share]] = {
    "kept": lambda tally: tally.kept,
    "summary": lambda tally: tally.kept_by(KeptBy.SUMMARY),
    "git": lambda tally: tally.of_dropped(Fate.GIT),
    "notes": lambda tally: tally.of_dropped(Fate.NOTES),
    "neither": lambda tally: tally.neither,
    "disk": lambda tally: tally.of_dropped(Fate.DISK),
    "nowhere": lambda tally: tally.of_dropped(Fate.NOWHERE),
    "unchecked": lambda tally: tally.of_dropped(Fate.UNCHECKED),
}
"""The first two are out of all items, and the rest out of those dropped."""

STUDY = {"git": 50, "notes": 29, "neither": 20}
"""The percentages of dropped names in the one compaction that the authors of receipts-wiki audited."""

_NEED_GIT = ("git", "neither", "disk", "nowhere")
_QUANTILES = [0.0, 0.25, 0.5, 0.75, 1.0]


class Spread(NamedTuple):
    """One share across compactions, each of which counts the same. Values run from 0 to 1."""

    compactions: int
    """Those in which the share has a value."""
    least: float
    lower_quartile: float
    median: float
    upper_quartile: float
    most: float


class Figure(NamedTuple):
    """One measure of a group."""

    pooled: Share
    spread: Spread | None


class Group(NamedTuple):
    """One family's items in the compactions that have something in common."""

    name: str
    family: Family
    compactions: int
    figures: dict[str, Figure]
    """By measure."""


class Figures(NamedTuple):
    """Every pooled figure of a survey. Each list runs through the names' groups and then the statements'."""

    overall: list[Group]
    kind: list[Group]
    project: list[Group]
    trigger: list[Group]
    version: list[Group]
    """Only the compactions that have a summary."""
    generation: list[Group]
    reviewed: list[Group]
    """The points of the reviewed compactions, which are in none of the other lists: all, and then each kind."""


def figures_of(rows: Sequence[Row]) -> Figures:
    """The figures of these rows."""
    families, kinds = _frame(rows, list(Family)), _frame(rows, list(Kind))
    points = [row._replace(known=row.reviewed) for row in rows if row.reviewed]
    n_rows = families.groupby("project")["row"].nunique()
    summarised = [number for number, row in enumerate(rows) if row.size and row.size.summary_characters]
    return Figures(
        overall=_groups(families.assign(overall="all"), "overall", str),
        kind=_groups(kinds, "kind", _by_kind),
        project=_groups(families, "project", lambda name: (-n_rows[name], name)),
        trigger=_groups(families, "trigger", str),
        version=_groups(families[families["row"].isin(summarised)], "version", _numerically),
        generation=_groups(families, "generation", _numerically),
        reviewed=[
            *_groups(_frame(points, list(Family)).assign(overall="all"), "overall", str),
            *_groups(_frame(points, list(Kind)), "kind", _by_kind),
        ],
    )


def measured(tally: Tally) -> dict[str, tuple[Share, float | None]]:
    """Each measure of one compaction, and its value for the spread if it has one.

    Where git could not be checked at all, a zero would drag the medians towards "no loss, and none of it in git".
    """
    shares = {measure: share_of(tally) for measure, share_of in _MEASURES.items()}
    is_blind = shares["unchecked"].part and not any(shares[measure].part for measure in _NEED_GIT)
    return {
        measure: (share, None if not share.whole or (is_blind and measure in _NEED_GIT) else share.fraction)
        for measure, share in shares.items()
    }


def _frame(rows: Sequence[Row], parts: Sequence[Family | Kind]) -> pd.DataFrame:
    """A line for each measure of each part of each row's tally."""
    lines = [
        {
            "row": number,
            "project": row.project,
            "trigger": row.compaction.trigger or UNKNOWN,
            "version": row.compaction.version or UNKNOWN,
            "generation": str(row.compaction.number),
            "family": str(part.family if isinstance(part, Kind) else part),
            "kind": str(part),
            "measure": measure,
            "part": share.part,
            "whole": share.whole,
            "share": fraction,
        }
        for number, row in enumerate(rows)
        for part in parts
        if (tally := row.known.only(part)).total
        for measure, (share, fraction) in measured(tally).items()
    ]
    facts = ["row", "project", "trigger", "version", "generation", "family", "kind"]
    return pd.DataFrame(lines, columns=[*facts, "measure", "part", "whole", "share"]).astype({"share": float})


def _groups(frame: pd.DataFrame, by: str, order: Callable[[str], object]) -> list[Group]:
    if frame.empty:
        return []
    grouped = frame.groupby(["family", by, "measure"], sort=False)
    totals = grouped.agg(part=("part", "sum"), whole=("whole", "sum"), n=("row", "size"), known=("share", "count"))
    table = totals.join(grouped["share"].quantile(_QUANTILES).unstack())  # type: ignore[arg-type]
    groups: dict[tuple[str, str], Group] = {}
    for (family, name, measure), part, whole, n, known, *quantiles in table.itertuples(name=None):
        group = groups.setdefault((family, name), Group(name, Family(family), n, {}))
        group.figures[measure] = Figure(Share(part, whole), Spread(known, *quantiles) if known else None)
    return sorted(groups.values(), key=lambda group: (group.family, order(group.name)))


def _by_kind(name: str) -> int:
    return list(Kind).index(Kind(name))


def _numerically(name: str) -> list[str]:
    return [part.rjust(20) for part in name.split(".")] if name != UNKNOWN else [UNKNOWN]
