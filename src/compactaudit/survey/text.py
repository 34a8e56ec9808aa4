"""A survey on a terminal: what to do first, in at most 70 lines unless all the tables are asked for."""

from functools import partial

from compactaudit.model import Family, Share
from compactaudit.render.entries import dotted, write_bars
from compactaudit.render.outline import session_title
from compactaudit.render.page import Document, Page, Span, in_column
from compactaudit.render.phrases import counted, out_of, quoted
from compactaudit.survey import summary
from compactaudit.survey.run import Survey

MOST_LINES = 70

_LIST_LENGTHS = (8, 6, 5, 4, 3, 2, 1)
_MOST_RANKED = 5
_LONGEST_LABEL = 14


def render_text(survey: Survey, quotes: bool, verbose: bool) -> Document:
    """The report."""

    def fill(page: Page) -> None:
        if verbose:
            _write_top(survey, quotes, None, page)
            _write_tables(page, survey)
        else:
            page.write_first_that_fits([partial(_write_top, survey, quotes, n) for n in _LIST_LENGTHS], MOST_LINES)

    return Document(fill)


def _write_top(survey: Survey, quotes: bool, most: int | None, page: Page) -> None:
    """`most` is the length of the lists, or `None` for no limit."""
    page.write((summary.scope(survey), "bold"), lead=("compactaudit survey: ", "dim"))
    page.write(*dotted((part, "dim") for part in summary.subtitle(survey)))
    _write_habits(page, survey, quotes, most)
    for title, explanation, tally in summary.sections(survey):
        page.gap()
        page.write((title, "bold"), (f" ({explanation})", "dim"), (f": {tally.dropped} dropped", "bold"))
        write_bars(page, tally)
    _write_sessions(page, survey, quotes, most and min(most, _MOST_RANKED))
    _write_kinds(page, survey, most and min(most, _MOST_RANKED))
    page.gap()
    for notice in summary.notices(survey):
        page.notice(notice)
    if most:
        page.write(("For quartiles and every table: --verbose.", "dim"))


def _write_habits(page: Page, survey: Survey, quotes: bool, most: int | None) -> None:
    page.heading(summary.HABITS_TITLE)
    page.write(summary.habits_advice(survey, quotes))
    if quotes:
        for habit in survey.habits[:most]:
            page.write((habit.line.removeprefix("- "), "green"), lead=("- ", "green"), indent=2)
            page.write((summary.habit_record(habit), "dim"), indent=4)
        if most and survey.habits[most:]:
            page.write((f"And {len(survey.habits) - most:,} more.", "dim"), indent=2)


def _write_sessions(page: Page, survey: Survey, quotes: bool, most: int | None) -> None:
    ranked = [each for each in summary.ranked_sessions(survey.rows) if each.may_have_lost][:most]
    if not ranked:
        return
    page.heading("Sessions that lose most", "in neither git nor the notes")
    for each in ranked:
        counts = f"{counted(each.statements.neither.part, 'statement')}, {counted(each.names.neither.part, 'name')}"
        counts += f", {each.n_unchecked:,} unchecked" if each.n_unchecked else ""
        about = [(counts, ""), (each.day, "dim"), (each.project, "dim")]
        page.write(*dotted(about), lead=(f"{each.id}  ", "bold"), indent=2)
        if quotes:
            page.write(session_title(each.session), indent=4, most=1)
            for item in each.lost[: 1 if most else 3]:
                page.write((item.text if item.family is Family.NAME else quoted(item.text), "dim"), indent=4, most=1)


def _write_kinds(page: Page, survey: Survey, most: int | None) -> None:
    if kinds := summary.ranked_kinds(survey.rows)[:most]:
        page.heading("Kinds that lose most", "in neither, out of all")
        shares = {kind: Share(tally.neither.part, tally.total) for kind, tally in kinds}
        page.table([[kind, out_of(each), each.percent] for kind, each in shares.items()], "<>>")


def _write_tables(page: Page, survey: Survey) -> None:
    # These need pandas, which the short report does without.
    from compactaudit.survey import tables
    from compactaudit.survey.figures import figures_of

    for table in [*tables.pooled_tables(survey, figures_of(survey.rows)), tables.compactions(survey)]:
        page.heading(table.title)
        if table.note:
            page.write((table.note, "dim"))
        rows: list[list[Span]] = [[(title, "dim") for title in table.header]]
        for line in table.lines:
            cells, style = line.texts(in_column), line.style
            # There is no room for quartiles beside each median, so they get a line of their own.
            for label, *rest in _quartiles_apart(cells) if style == "dim" else [cells]:
                label = "  " + label[2:] if label.startswith("↳ ") else _shortened(label)
                rows.append([(cell, style) for cell in (label, *rest)])
        page.table(rows, "<" * table.n_labels + ">" * (len(table.header) - table.n_labels), indent=0)


def _quartiles_apart(cells: list[str]) -> list[list[str]]:
    medians, _, spans = zip(*(cell.removesuffix(")").partition(" (") for cell in cells), strict=True)
    quartiles = [f"↳ {spans[0]}", *(span and f"{span}%" for span in spans[1:])]
    return [list(medians), quartiles] if any(spans[1:]) else [list(medians)]


def _shortened(label: str) -> str:
    """A long project name loses its middle: its end may be the number that tells it from another."""
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 6]}…{label[-5:]}"
