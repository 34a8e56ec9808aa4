"""What a survey's report says, whichever of text, Markdown and HTML draws it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.model import Family, Fate, Label, Share, Tally
from compactaudit.render.outline import gone_for_good
from compactaudit.render.phrases import counted, joined, moment, quoted
from compactaudit.render.sessions import short_ids
from compactaudit.survey.figures import STUDY, Figure, Figures, Group
from compactaudit.survey.rows import Row
from compactaudit.survey.run import Survey
from compactaudit.text.plain import one_line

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


def scope(survey: Survey) -> str:
    """How much was surveyed."""
    rows = survey.rows
    days = [moment(row.compaction.time)[:10] for row in rows if row.compaction.time]
    span = f", {' to '.join(dict.fromkeys([days[0], days[-1]]))}" if days else ""
    sessions = counted(len({row.session.path for row in rows}), "session")
    projects = counted(len({row.project for row in rows}), "project")
    return f"{counted(len(rows), 'compaction')} in {sessions} of {projects}{span}"


def answer(survey: Survey) -> list[str]:
    """The result for each family."""
    sentences = []
    for family in Family:
        tally = survey.tally.only(family)
        if tally.dropped.part:
            held = [("git held", tally.of_dropped(Fate.GIT)), ("the notes", tally.of_dropped(Fate.NOTES))]
            where = [f"{words} {share.percent}" for words, share in [*held, ("neither", tally.neither)]]
            unchecked = tally.of_dropped(Fate.UNCHECKED)
            if unchecked.part == unchecked.whole:
                rest = "None of those could be checked."
            else:
                rest = f"Of those, {joined(where)}" + (
                    f"; {unchecked.percent} are unchecked." if unchecked.part else "."
                )
            sentences.append(f"{family.capitalize()}s: {tally.dropped} dropped. {rest}")
        elif tally.total:
            sentences.append(f"{family.capitalize()}s: all {tally.total:,} kept.")
    return sentences or ["No names or statements were found before these compactions."]


def notices(survey: Survey) -> list[str]:
    """What limits the figures. Nothing here names a file."""
    rows = survey.rows
    found = [
        (survey.tally.count(Fate.UNCHECKED), "item", "could not be checked; none of those counts as lost."),
        (sum(row.size is None for row in rows), "compaction", "had nothing recorded before it, and so no figures."),
        (survey.n_copies, "copied compaction", "in forked or resumed files did not count again."),
        (len(survey.skipped), "file", "could not be read."),
    ]
    return [f"{counted(n, noun)} {rest}" for n, noun, rest in found if n]


def percent(fraction: float) -> str:
    """A median or a quartile, rounded as any share is."""
    return Share(round(fraction * 1e9), 10**9).percent


def compactions(survey: Survey) -> Table:
    """One line for each compaction."""
    unchecked = bool(survey.tally.count(Fate.UNCHECKED))
    fates = [Fate.GIT, Fate.NOTES, Fate.DISK, Fate.NOWHERE, *([Fate.UNCHECKED] if unchecked else [])]
    lines = []
    for row, labels in zip(survey.rows, _row_labels(survey.rows), strict=True):
        names, statements = row.tally.only(Family.NAME), row.tally.only(Family.STATEMENT)
        counts = [f"{n:,}" for n in (names.total, names.kept.part, *map(names.count, fates))]
        counts.append(f"{statements.dropped.part:,}/{statements.total:,}")
        bar = [(fate.value, names.count(fate)) for fate in Fate]
        lines.append(Line([*labels, *(counts if row.size else ["-"] * len(counts))], bar=bar))
    header = ["date", "session", "names", "kept", *(fate.replace("unchecked", "unch.") for fate in fates), "stmts"]
    note = "The session's id and the compaction's number; its names by fate; then statements dropped, out of all."
    return Table("Each compaction", note, header, lines, n_labels=2)


def _row_labels(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Each row's day, and its session with the compaction's number."""
    ids = short_ids([row.session.id for row in rows])
    days = [moment(row.compaction.time)[:10] if row.compaction.time else "-" for row in rows]
    return [(day, f"{ids[row.session.id]} #{row.compaction.number}") for day, row in zip(days, rows, strict=True)]


def worst_losses(survey: Survey) -> list[tuple[str, list[str]]]:
    """For each compaction, its session's title and the words of the top items held nowhere."""
    return [
        (
            f"{' '.join(labels)}, {row.project}: {row.session.title or 'no title'}",
            [f"{item.kind}: {quoted(one_line(item.text, 200))}" for item in row.lost],
        )
        for row, labels in zip(survey.rows, _row_labels(survey.rows), strict=True)
    ]


def pooled(survey: Survey, figures: Figures) -> list[Table]:
    """Every table of pooled figures."""
    measures = ["kept", "git", "notes", "neither", *(["unchecked"] if survey.tally.count(Fate.UNCHECKED) else [])]
    tables = [
        *(_overall(group, "unchecked" in measures) for group in figures.overall),
        _grouped("By kind", _GROUP_NOTE, figures.kind, measures),
        _grouped("By project", "", figures.project, measures),
        _grouped("By trigger", "", figures.trigger, measures),
        _grouped("By generation", "A compaction's number within its file.", figures.generation, measures),
        _versions(figures.version),
        _labels(survey.tally),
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
        count = f"{share.part:,} of {share.whole:,}"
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
    return Table("By Claude Code version", note, header, _by_family(groups, lines))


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
