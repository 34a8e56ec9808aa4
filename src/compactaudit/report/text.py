"""The text report, for 80 columns."""

from collections.abc import Iterable, Sequence

from compactaudit.model import Audit, Family, Fate, Share, Tally
from compactaudit.render import outline
from compactaudit.render.entries import dotted, write_brief, write_facts, write_line, write_listings, write_sources
from compactaudit.render.page import TONES, Document, Page, Span, bar
from compactaudit.render.phrases import Fact, quoted
from compactaudit.report import costs
from compactaudit.report.next_steps import write_next_steps

_TOP_STATEMENTS = 8
_TOP_NAMES = 8
_TOP_OF_EACH = 3
"""In a list of incidents, and under each of several compactions."""
_GENERATIONS = 4
_BAR_WIDTH = 14


def render_text(audits: Sequence[Audit], show: Iterable[Fate] = (), command: str | None = "") -> Document:
    """The report on one compaction, or a compact one on several.

    Items with a fate in `show` are listed in full. The suggested next commands repeat the arguments in `command`;
    with `None` there are no suggestions.
    """
    listed = tuple(show)

    def fill(page: Page) -> None:
        for audit in audits[:1]:
            page.write((outline.session_title(audit.session), "bold"), most=1)
            if len(audits) == 1:
                _write_one(page, audit, listed)
            else:
                _write_several(page, audits, listed)
            write_sources(page, audits)
            if command is not None:
                write_next_steps(page, audits, command)

    return Document(fill)


def _write_one(page: Page, audit: Audit, show: Sequence[Fate]) -> None:
    page.write(*dotted((part, "dim") for part in outline.heading(audit)))
    page.gap()
    _write_answer(page, [audit])
    if sizes := outline.sizes(audit):
        page.gap()
        page.write(sizes)
    _write_top(page, audit, outline.lost_statements(audit), _TOP_STATEMENTS, show)
    _write_breakdown(page, audit)
    _write_kinds(page, audit)
    _write_top(page, audit, outline.lost_names(audit), _TOP_NAMES, show)
    write_listings(page, audit, show)
    _write_costs(page, audit)
    _write_labels(page, audit.tally)


def _write_answer(page: Page, audits: Sequence[Audit]) -> None:
    for sentence in outline.answer(*audits):
        page.write((sentence, "bold"))
    for notice in outline.notices(audits):
        page.write(notice, lead=("! ", "bold yellow"))


def _write_top(page: Page, audit: Audit, selection: outline.Selection, most: int, show: Sequence[Fate]) -> None:
    if all(item.fate in show for item in selection.items):
        return
    top, mixed = selection.top(most), len({item.fate for item in selection.items}) > 1
    page.heading(selection.title, outline.extent(len(top), len(selection.items)))
    for item in top:
        write_brief(page, item, audit.compaction, mixed)
        if item.family is Family.STATEMENT:
            page.gap()
    if rest := selection.rest(most):
        page.write((rest, "dim"), indent=2, most=3)


def _write_breakdown(page: Page, audit: Audit) -> None:
    rows: list[list[Span]] = []
    for family in outline.families(audit):
        whole, parts = outline.breakdown(audit, family)
        rows += [[""] * 5] if rows else []
        rows.append([(f"{family.capitalize()}s", "bold"), "", "", "", ""])
        for margin, row in [*(("  ", row) for row in whole), *(("    ", row) for row in parts)]:
            drawn = bar(row.share, _BAR_WIDTH), TONES.get(row.tone, "yellow") if row.share.part else "dim"
            figure = f"{row.share.part:,} of {row.share.whole:,}"
            rows.append([margin + row.title, drawn, figure, row.share.percent, (row.detail, "dim")])
    if rows:
        page.gap()
        page.table(rows, "<<>><", indent=0)


def _write_kinds(page: Page, audit: Audit) -> None:
    if not (kinds := outline.by_kind(audit)):
        return
    fates = outline.fate_columns(audit.tally)
    rows: list[list[Span]] = [[("By kind", "bold"), *((title.rjust(6), "dim") for title in ("total", *fates))]]
    for kind, tally in kinds.items():
        counts = [(f"{n:,}", TONES[fate]) if (n := tally.count(fate)) else ("-", "dim") for fate in fates]
        rows.append([f"  {kind}", f"{tally.total:,}", *counts])
    page.gap()
    page.table(rows, "<" + ">" * (len(fates) + 1), indent=0)


def _write_costs(page: Page, audit: Audit) -> None:
    if not audit.consequences:
        return
    page.heading("What followed")
    incidents, redone = costs.incidents(audit), costs.work_redone(audit)
    if len(incidents) > _TOP_OF_EACH:
        page.write(f"{costs.incident_total(audit)} The first {_TOP_OF_EACH}:", indent=2)
    _write_incidents(page, incidents)
    if redone:
        page.write(costs.redone_total(audit), indent=2)
    for each in redone[:_TOP_OF_EACH]:
        cost = f" (lines {each.line_before} and {each.line_after}, {each.tokens:,} tokens)"
        room = page.width - len(cost) - 12
        # The end of a path says the most.
        text = "…" + each.text[3 - room :] if each.kind == "reread" and len(each.text) > room else each.text
        page.write(text, (cost, "dim"), lead=("read " if each.kind == "reread" else "ran  ", "dim"), indent=4)


def _write_incidents(page: Page, incidents: Sequence[costs.Incident]) -> None:
    for each, statement in incidents[:_TOP_OF_EACH]:
        page.write((costs.TITLES[each.kind], "red" if each.kind == "breach" else "yellow"), indent=2)
        lines = {each.line_before: statement, each.line_after: each.text}
        write_facts(page, [Fact(f"line {line}", quoted(text)) for line, text in lines.items()], most=2)


def _write_labels(page: Page, tally: Tally) -> None:
    if labels := outline.labels(tally):
        page.gap()
        page.write((f"Gone for good: {outline.gone_for_good(tally)}", "bold"))
        page.write(labels, indent=2)


def _write_several(page: Page, audits: Sequence[Audit], show: Sequence[Fate]) -> None:
    from compactaudit.report.series import CAPTION, Series, history

    series = Series.of(audits)
    page.gap()
    _write_answer(page, audits)
    header, *rows = series.timeline()
    page.gap()
    page.table([[(title, "dim") for title in header], *rows], "><>>>>>", indent=0)
    if curves := series.curves(_GENERATIONS):
        table: list[list[Span]] = [["", *((f"after {n}", "dim") for n in series.generations(_GENERATIONS))]]
        for which, shares in curves:
            style = "bold" if isinstance(which, Family) else ""
            table.append([(f"{which}s" if style else f"  {which}", style), *((_cell(s), style) for s in shares)])
        page.heading("Survival by generation")
        page.write((f"{CAPTION} {series.said_again()}", "dim"), indent=2)
        page.table(table, "<" + ">" * len(curves[0].shares))
    if late := series.late_losses():
        page.heading("Kept at first, lost later", outline.extent(min(len(late), _TOP_OF_EACH), len(late)))
    for thread in late[:_TOP_OF_EACH]:
        page.write((f"{thread.item.kind}: ", "dim"), quoted(thread.item.text), indent=2, most=2)
        page.write((history(thread), "dim"), indent=4)
    for audit in audits:
        _write_compact(page, audit)
        write_listings(page, audit, show)
    _write_labels(page, outline.total(audits))


def _cell(share: Share) -> str:
    return f"{share.part}/{share.whole} {share.percent:>4}" if share.whole else "-"


def _write_compact(page: Page, audit: Audit) -> None:
    title, *details = outline.heading(audit)
    page.gap()
    page.write(*dotted([(title, "bold"), *((part, "dim") for part in details)]))
    if not (parts := outline.families(audit)):
        page.write(*outline.answer(audit), indent=2)
    for family, tally in parts.items():
        where = ", ".join(f"{n:,} {fate}" for fate in outline.DROPPED_FATES if (n := tally.count(fate)))
        page.write(f"{tally.dropped} dropped{': ' if where else ''}{where}", lead=f"{family}s".ljust(12), indent=2)
    lost = outline.lost_statements(audit).top(_TOP_OF_EACH) + outline.lost_names(audit).top(_TOP_OF_EACH)
    for item in lost[:_TOP_OF_EACH]:
        write_line(page, item)
    if followed := " ".join(filter(None, (costs.incident_total(audit), costs.redone_total(audit)))):
        page.write(followed, lead="then".ljust(12), indent=2)
    _write_incidents(page, costs.incidents(audit))
