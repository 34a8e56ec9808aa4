"""A survey in each format. Unless quotes are asked for, none holds a path, a title or any words of a conversation."""

from collections.abc import Iterator
from typing import Any

from compactaudit.model import Family, KeptBy, Label
from compactaudit.render.formats import Format
from compactaudit.render.json import json_document, tally_fields
from compactaudit.render.page import Document, Page, Span, in_column
from compactaudit.render.tables import csv_document, markdown_table, markdown_text
from compactaudit.survey import outline
from compactaudit.survey.figures import STUDY, Group, figures_of
from compactaudit.survey.outline import Table
from compactaudit.survey.rows import Row
from compactaudit.survey.run import Survey
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_LONGEST_LABEL = 14


def render(survey: Survey, format: Format, quotes: bool = False) -> str | Document:
    """The report: a Rich renderable for text, and a finished document for every other format."""
    renderers = {
        Format.TEXT: _text,
        Format.MARKDOWN: _markdown,
        Format.HTML: _html,
        Format.JSON: _json,
        Format.CSV: _csv,
    }
    return renderers[format](survey, quotes)


def _text(survey: Survey, quotes: bool) -> str | Document:
    def fill(page: Page) -> None:
        for title, losses in outline.worst_losses(survey) if quotes else ():
            page.heading(title)
            for loss in losses:
                page.write(loss, indent=2, most=2)
        for table in [outline.compactions(survey), *outline.pooled(survey, figures_of(survey.rows))]:
            _write_table(page, table)
        # A long report scrolls, so the answer stands where the eye ends up.
        page.heading(outline.scope(survey))
        for sentence in outline.answer(survey):
            page.write(sentence, indent=2)
        for notice in outline.notices(survey):
            page.write(notice, lead=("! ", "bold yellow"))

    return Document(fill)


def _write_table(page: Page, table: Table) -> None:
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


def _markdown(survey: Survey, quotes: bool) -> str | Document:
    def blocks() -> Iterator[str]:
        yield from ("# Compaction survey", f"{outline.scope(survey)}.")
        yield from (f"**{markdown_text(sentence)}**" for sentence in outline.answer(survey))
        yield from (f"> {notice}" for notice in outline.notices(survey))
        for table in [*outline.pooled(survey, figures_of(survey.rows)), outline.compactions(survey)]:
            rows = [[_marked(cell, line.style) for cell in line.texts()] for line in table.lines]
            yield from (f"## {table.title}", table.note)
            yield markdown_table(table.header, rows, numeric=range(table.n_labels, len(table.header)))
        if quotes:
            yield "## The worst losses"
            yield "\n".join(
                "\n  - ".join([f"- {markdown_text(title)}", *map(markdown_text, losses)])
                for title, losses in outline.worst_losses(survey)
            )
        yield "Made by compactaudit. Every fate is as of the time of the compaction."

    return "\n\n".join(filter(None, blocks())) + "\n"


def _marked(cell: str, style: str) -> str:
    mark = {"bold": "**", "dim": "*"}.get(style, "") if cell else ""
    return mark + (cell if cell == "-" else markdown_text(cell)) + mark


def _html(survey: Survey, quotes: bool) -> str | Document:
    from compactaudit.render.html import environment
    from compactaudit.survey import charts

    template = environment().get_template("survey.html.j2")
    return template.render(
        survey=survey, figures=figures_of(survey.rows), quotes=quotes, outline=outline, charts=charts
    )


def _json(survey: Survey, quotes: bool) -> str | Document:
    figures = figures_of(survey.rows)
    return json_document(
        {
            "compactions": [_described(row, quotes) for row in survey.rows],
            **tally_fields(survey.tally),
            "figures": {by: list(map(_group, groups)) for by, groups in figures._asdict().items()},
            "study": STUDY,
            "copies": survey.n_copies,
            "skipped": len(survey.skipped),
        }
    )


def _identity(row: Row) -> dict[str, Any]:
    return {"session": row.session.id, "project": row.project} | row.compaction._asdict()


def _described(row: Row, quotes: bool) -> dict[str, Any]:
    fields = _identity(row) | {"size": row.size and row.size._asdict(), "statements_covered": True}
    fields |= tally_fields(row.tally)
    if quotes:
        lost = [{"id": item.id, "kind": item.kind, "text": item.text} for item in row.lost]
        fields |= {"path": clean(row.session.path.as_posix()), "title": row.session.title, "lost": lost}
    return fields


def _group(group: Group) -> dict[str, Any]:
    shares = {
        measure: pooled._asdict() | {"spread": spread and {k: round(v, 4) for k, v in spread._asdict().items()}}
        for measure, (pooled, spread) in group.figures.items()
    }
    return {"name": group.name, "family": group.family, "compactions": group.compactions, "shares": shares}


def _csv(survey: Survey, quotes: bool) -> str | Document:
    records = [_flat(row, quotes) for row in survey.rows]
    return csv_document(list(records[0]) if records else ["session"], [list(each.values()) for each in records])


def _flat(row: Row, quotes: bool) -> dict[str, Any]:
    fields = _identity(row)
    fields["time"] = row.compaction.time and f"{row.compaction.time:%Y-%m-%dT%H:%M:%SZ}"
    fields |= {name: row.size and getattr(row.size, name) for name in ("messages", "characters", "summary_characters")}
    for family in Family:
        tally = row.tally.only(family)
        counts = tally.counts() | {"kept_by_summary": tally.kept_by(KeptBy.SUMMARY).part}
        counts |= {label.value: tally.labelled(label).part for label in Label}
        fields |= {f"{family}_{name}": n for name, n in counts.items()}
    if quotes:
        lost = " | ".join(one_line(item.text, 200) for item in row.lost)
        fields |= {"path": clean(row.session.path.as_posix()), "title": row.session.title, "lost": lost}
    return fields
