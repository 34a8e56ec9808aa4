"""A survey's full tables, whichever of text, Markdown and HTML draws it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.model import Family, Fate, Label, Share, Tally
from compactaudit.render.outline import gone_for_good
from compactaudit.render.phrases import days, out_of
from compactaudit.render.sessions import short_ids
from compactaudit.survey.figures import STUDY, Figure, Figures, Group
from compactaudit.survey.rows import Row, pooled
from compactaudit.survey.run import Survey

STUDY_NOTE = (
    "The study is one compaction of one session, audited by the authors of receipts-wiki: a reference, not a target."
)
_MEASURE_TITLES = {
    "kept": "kept",
    "summary": "↳ by the summary",
    "git": "git",
    "notes": "notes",
    "neither": "neither",
    "disk": "↳ only on disk",
    "nowhere": "↳ nowhere",
    "unchecked": "unchecked",
}
_GROUP_NOTE = "n counts compactions. Kept is out of all items; the rest are out of those dropped."


def _in_brackets(share: Share) -> str:
    """A count and its percentage, where spaces cannot set them apart."""
    return f"{share.part:,} ({share.percent})"


class Line(NamedTuple):
    """A table's line."""

    cells: Sequence[str | Share]
    style: str = ""
    """`bold` for a heading inside the table, and `dim` for an aside to the line above."""
    bar: Sequence[tuple[str, int]] = ()
    """The length of each tone in a stacked bar, where one can be drawn."""

    def texts(self, worded: Callable[[Share], str] = _in_brackets) -> list[str]:
        """The cells, with each share in words."""
        return [cell if isinstance(cell, str) else worded(cell) if cell.whole else "-" for cell in self.cells]


class Table(NamedTuple):
    """A section of the report."""

    title: str
    note: str
    header: list[str]
    lines: list[Line]
    n_labels: int = 1
    """How many columns of words come before the numbers."""

    @property
    def tones(self) -> list[str]:
        """The tones that its bars are drawn in."""
        return list(dict.fromkeys(tone for line in self.lines for tone, _ in line.bar))


def percent(fraction: float) -> str:
    """A median or a quartile, rounded as any share is."""
    return Share(round(fraction * 1e9), 10**9).percent


def compactions(survey: Survey) -> Table:
    """One line for each compaction."""
    unchecked = bool(pooled(row.known for row in survey.rows).count(Fate.UNCHECKED))
    fates = [Fate.GIT, Fate.NOTES, Fate.DISK, Fate.NOWHERE, *([Fate.UNCHECKED] if unchecked else [])]
    lines = []
    for row, labels in zip(survey.rows, _row_labels(survey.rows), strict=True):
        names, statements = row.known.only(Family.NAME), row.known.only(Family.STATEMENT)
        counts = [f"{n:,}" for n in (names.total, names.kept.part, *map(names.count, fates))]
        counts.append(f"{statements.dropped.part:,}/{statements.total:,}")
        bar = [(fate.value, names.count(fate)) for fate in Fate]
        lines.append(Line([*labels, *(counts if row.has_figures else ["-"] * len(counts))], bar=bar))
    header = ["date", "session", "names", "kept", *(fate.replace("unchecked", "unch.") for fate in fates), "stmts"]
    note = "The session's id and the compaction's number; its names by fate; then the statements dropped, out of all."
    return Table("Each compaction", note, header, lines, n_labels=2)


def _row_labels(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Each row's day, and its session with the compaction's number."""
    ids = short_ids([row.session.id for row in rows])
    return [(days([row.compaction.time]) or "-", f"{ids[row.session.id]} #{row.compaction.number}") for row in rows]


def pooled_tables(survey: Survey, figures: Figures) -> list[Table]:
    """Every table of pooled figures."""
    tally = pooled(part for row in survey.rows for part in (row.known, row.reviewed))
    measures = ["kept", "git", "notes", "neither", *(["unchecked"] if tally.count(Fate.UNCHECKED) else [])]
    tables = [
        *(_overall(group, "unchecked" in measures) for group in figures.overall),
        _grouped("Reviewed points", "These are model-labelled, and in no other table.", figures.reviewed, measures),
        _grouped("By kind", _GROUP_NOTE, figures.kind, measures),
        _grouped("By project", "", figures.project, measures),
        _grouped("By trigger", "", figures.trigger, measures),
        _grouped("By generation", "A compaction's number within its file.", figures.generation, measures),
        _versions(figures.version),
        _labels(tally),
    ]
    return [table for table in tables if table.lines]


def _overall(group: Group, with_unchecked: bool) -> Table:
    of_names = group.family is Family.NAME
    lines = []
    for measure, (share, spread) in group.figures.items():
        if measure == "unchecked" and not with_unchecked:
            continue
        varies = ["-"] * 3
        if spread:
            middle, ends = _span(spread.lower_quartile, spread.upper_quartile), _span(spread.least, spread.most)
            varies = [percent(spread.median), f"{middle}%", f"{ends}%"]
        study = [f"{STUDY[measure]}%" if measure in STUDY else ""] if of_names else []
        count = out_of(share)
        lines.append(Line([_MEASURE_TITLES[measure], count, share.percent, *varies, *study]))
    header = ["fate", "count", "pooled", "median", "quartiles", "range", *(["study"] if of_names else [])]
    note = "Kept is out of all; the rest are out of those dropped. Median, quartiles and range are across compactions. "
    return Table(f"{group.family.capitalize()}s", note + STUDY_NOTE if of_names else "", header, lines)


def _grouped(title: str, note: str, groups: Sequence[Group], measures: Sequence[str]) -> Table:
    def lines(group: Group) -> Iterator[Line]:
        figures = [group.figures[measure] for measure in measures]
        bar = [(fate.value, group.figures[fate].pooled.part) for fate in Fate]
        total = group.figures["kept"].pooled.whole
        yield Line([group.name, f"{group.compactions:,}", f"{total:,}", *(each.pooled for each in figures)], bar=bar)
        if group.compactions > 1:
            yield Line(["↳ median (quartiles)", "", "", *map(_median, figures)], "dim")

    return Table(title, note, ["", "n", "items", *measures], _by_family(groups, lines))


def _versions(groups: Sequence[Group]) -> Table:
    def lines(group: Group) -> Iterator[Line]:
        figure = group.figures["summary"]
        part, whole = figure.pooled
        cells = group.name, f"{group.compactions:,}", f"{whole:,}", figure.pooled, _median(figure)
        yield Line(cells, bar=[("kept", part), ("rest", whole - part)])

    note = "Only what the summary itself kept is compared, since older releases record no attachments."
    header = ["", "n", "items", "kept by the summary", "median (quartiles)"]
    return Table("By version", note, header, _by_family(groups, lines))


def _by_family(groups: Sequence[Group], lines: Callable[[Group], Iterator[Line]]) -> list[Line]:
    found: list[Line] = []
    for family in Family:
        if own := [line for group in groups if group.family is family for line in lines(group)]:
            found += [Line([f"{family.capitalize()}s", *[""] * (len(own[0].cells) - 1)], "bold"), *own]
    return found


def _labels(tally: Tally) -> Table:
    parts = [tally.only(family) for family in Family]
    lines = [Line([label or "unlabelled", *(str(part.labelled(label)) for part in parts)]) for label in (*Label, None)]
    lines.append(Line(["gone for good", *map(gone_for_good, parts)], "bold"))
    note = "Out of the items that were not found in git or the notes."
    return Table("Labels", note, ["label", "names", "statements"], lines if tally.labelled(*Label).part else [])


def _median(figure: Figure) -> str:
    if not (spread := figure.spread):
        return "-"
    if spread.lower_quartile == spread.upper_quartile:
        return percent(spread.median)
    return f"{percent(spread.median)} ({_span(spread.lower_quartile, spread.upper_quartile)})"


def _span(low: float, high: float) -> str:
    return f"{percent(low)}-{percent(high)}".replace("%", "")
