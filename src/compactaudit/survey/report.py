"""A survey as a document. Unless quotes are asked for, none holds a path, a title or any words of a conversation."""

from collections.abc import Iterator, Sequence
from typing import Any

from compactaudit.model import Family, KeptBy, Label
from compactaudit.render import breakdown, flow, phrases
from compactaudit.render.formats import Format
from compactaudit.render.json import json_document, tally_fields
from compactaudit.render.outline import session_title
from compactaudit.render.tables import MARKDOWN_FOOTER, csv_document, markdown_table, markdown_text
from compactaudit.survey import charts, summary, tables
from compactaudit.survey.figures import STUDY, Group, figures_of
from compactaudit.survey.habits import Habit
from compactaudit.survey.rows import Row, pooled
from compactaudit.survey.run import Survey
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.times import stamp

_MOST_SESSIONS = 10


def render_document(survey: Survey, format: Format, quotes: bool = False) -> str:
    """The report in any format but text."""
    renderers = {Format.MARKDOWN: _markdown, Format.HTML: _html, Format.JSON: _json, Format.CSV: _csv}
    return renderers[format](survey, quotes)


def _markdown(survey: Survey, quotes: bool) -> str:
    return "\n\n".join(filter(None, _markdown_blocks(survey, quotes))) + "\n"


def _markdown_blocks(survey: Survey, quotes: bool) -> Iterator[str]:
    yield from ("# Compaction survey", " · ".join([summary.scope(survey), *summary.subtitle(survey)]))
    yield from (f"## {summary.HABITS_TITLE}", summary.habits_advice(survey, quotes))
    if quotes:
        yield "\n".join(
            f"- {markdown_text(habit.line.removeprefix('- '))} *({summary.habit_record(habit)})*"
            for habit in survey.habits
        )
    yield "## The breakdown"
    for title, explanation, tally in summary.sections(survey):
        held = ", ".join(f"{row.title} {row.share.part:,} ({row.share.percent})" for row in breakdown.where_held(tally))
        yield f"**{title}** ({explanation}): " + markdown_text(f"{tally.dropped} dropped{held and ': '}{held}.")
    yield from (f"> {notice}" for notice in summary.notices(survey))
    yield from ("## Sessions that lose most", summary.RANKING_NOTE)
    yield _markdown_sessions(survey, quotes)
    for table in [*tables.pooled_tables(survey, figures_of(survey.rows)), tables.compactions(survey)]:
        rows = [[_marked(cell, line.style) for cell in line.texts()] for line in table.lines]
        yield from (f"## {table.title}", table.note)
        yield markdown_table(table.header, rows, numeric=range(table.n_labels, len(table.header)))
    yield MARKDOWN_FOOTER


def _markdown_sessions(survey: Survey, quotes: bool) -> str:
    header = [
        "session",
        "project",
        "date",
        "statements",
        "names",
        "unchecked",
        *(["title", "held nowhere"] if quotes else []),
    ]
    rows = []
    for each in summary.ranked_sessions(survey.rows)[: None if quotes else _MOST_SESSIONS]:
        cells = [each.id, each.project, each.day, f"{each.statements.neither.part:,}", f"{each.names.neither.part:,}"]
        cells.append(f"{each.n_unchecked:,}")
        if quotes:
            lost = " ".join(phrases.quoted(one_line(item.text, 200)) for item in each.lost[:3])
            cells += [session_title(each.session), lost]
        rows.append([_marked(cell, "") for cell in cells])
    return markdown_table(header, rows, numeric=(3, 4, 5))


def _marked(cell: str, style: str) -> str:
    mark = {"bold": "**", "dim": "*"}.get(style, "") if cell else ""
    return mark + (cell if cell == "-" else markdown_text(cell)) + mark


def _html(survey: Survey, quotes: bool) -> str:
    from compactaudit.render.html import environment

    return (
        environment()
        .get_template("survey.html.j2")
        .render(
            survey=survey,
            figures=figures_of(survey.rows),
            quotes=quotes,
            charts=charts,
            flow=flow,
            phrases=phrases,
            session_title=session_title,
            summary=summary,
            tables=tables,
        )
    )


def _json(survey: Survey, quotes: bool) -> str:
    figures = figures_of(survey.rows)
    return json_document(
        {
            "repeated": [_habit(habit, quotes) for habit in survey.habits],
            "compactions": [_described(row, quotes) for row in survey.rows],
            **tally_fields(pooled(row.tally for row in survey.rows)),
            **_known_fields(survey.rows),
            "figures": {by: list(map(_group, groups)) for by, groups in figures._asdict().items()},
            "study": STUDY,
            "copies": survey.n_copies,
            "skipped": len(survey.skipped),
        }
    )


def _habit(habit: Habit, quotes: bool) -> dict[str, Any]:
    occasions = [
        {"session": session.id, "line": saying.line, "time": saying.time} | ({"text": saying.text} if quotes else {})
        for saying, session, _ in habit.occasions
    ]
    return {"kind": habit.kind, "checked": habit.is_checked, "said": occasions} | (
        {"line": habit.line} if quotes else {}
    )


def _known_fields(rows: Sequence[Row]) -> dict[str, Any]:
    known = pooled(row.known for row in rows)
    points = [row.reviewed for row in rows if row.reviewed is not None]
    return {
        "known": {family.value: known.only(family).counts() for family in Family},
        "reviewed": pooled(points).counts() if points else None,
    }


def _identity(row: Row, quotes: bool) -> dict[str, Any]:
    # What /compact was asked to keep is the user's own words.
    compaction = row.compaction if quotes else row.compaction._replace(request=None)
    return {"session": row.session.id, "project": row.project} | compaction._asdict() | {"agent": row.session.agent}


def _described(row: Row, quotes: bool) -> dict[str, Any]:
    fields = _identity(row, quotes) | {"size": row.size and row.size._asdict(), "statements_covered": True}
    fields |= tally_fields(row.tally) | _known_fields([row]) | {"summary_hidden": row.summary_hidden}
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


def _csv(survey: Survey, quotes: bool) -> str:
    records = [_flat(row, quotes) for row in survey.rows]
    return csv_document(list(records[0]) if records else ["session"], [list(each.values()) for each in records])


def _flat(row: Row, quotes: bool) -> dict[str, Any]:
    fields = _identity(row, quotes)
    fields["time"] = row.compaction.time and stamp(row.compaction.time)
    fields |= {name: row.size and getattr(row.size, name) for name in ("messages", "characters", "summary_characters")}
    for family in Family:
        tally = row.known.only(family)
        counts = tally.counts() | {"kept_by_summary": tally.kept_by(KeptBy.SUMMARY).part}
        counts |= {label.value: tally.labelled(label).part for label in Label}
        fields |= {f"{family}_{name}": n for name, n in counts.items()}
    points = row.reviewed.counts() if row.reviewed else dict.fromkeys(row.known.counts())
    fields |= {f"reviewed_{name}": n for name, n in points.items()} | {"summary_hidden": row.summary_hidden}
    if quotes:
        lost = " | ".join(one_line(item.text, 200) for item in row.lost)
        fields |= {"path": clean(row.session.path.as_posix()), "title": row.session.title, "lost": lost}
    return fields
