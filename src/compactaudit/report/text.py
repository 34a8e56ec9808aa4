"""The text report: one screen by default, and everything behind `--verbose`."""

from collections.abc import Iterable, Sequence

from compactaudit.model import Audit, Family, Fate, Share, Tally
from compactaudit.render import breakdown, losses, outline
from compactaudit.render.entries import dotted, write_facts, write_listings, write_sources
from compactaudit.render.facts import Fact, brief_facts
from compactaudit.render.losses import Loss
from compactaudit.render.page import TONES, Document, Page, Span, bar
from compactaudit.render.phrases import Wording, kind_of, marks, out_of, quoted, said_by, verdict
from compactaudit.report import costs, series
from compactaudit.report.next_steps import write_next_steps
from compactaudit.report.screen import write_opening, write_remark, write_screen

_TOP = 20
_TOP_OF_EACH = 3
"""Of the incidents, the work done again and the late losses."""


def render_text(
    audits: Sequence[Audit], show: Iterable[Fate] = (), command: str | None = "", verbose: bool = False
) -> Document:
    """The report on one compaction, or on several together.

    Items with a fate in `show` are listed in full. The suggested next commands repeat the arguments in `command`;
    with `None` there are no suggestions.
    """
    listed = tuple(show)

    def fill(page: Page) -> None:
        if verbose:
            _write_everything(page, audits, listed, command)
        else:
            write_screen(page, audits, command)
            write_listings(page, audits, listed)

    return Document(fill)


def _write_everything(page: Page, audits: Sequence[Audit], show: Sequence[Fate], command: str | None) -> None:
    tally, wording = breakdown.total(audits), Wording.of(*audits)
    write_opening(page, audits)
    for remark in outline.remarks(audits):
        write_remark(page, remark)
    for notice in outline.notices(audits):
        page.notice(notice)
    page.gap()
    page.write(" ".join(filter(None, ("" if audits[1:] else breakdown.sizes(audits[0]), outline.reassurance(audits)))))
    for title, words in losses.word_lists(audits).items():
        _write_top(page, title, words, show)
    _write_top(page, f"Also {wording.absent}", losses.lost_structure(audits), show)
    _write_breakdown(page, tally, wording)
    _write_kinds(page, tally)
    _write_top(page, "Names held nowhere or unchecked", losses.lost_names(audits), show)
    if audits[1:]:
        _write_series(page, audits)
    write_listings(page, audits, show)
    for audit in audits:
        _write_costs(page, audit)
    if labels := breakdown.labels(tally, wording):
        page.heading(f"Gone for good: {outline.gone_for_good(tally)}")
        page.write(labels, indent=2)
    write_sources(page, audits)
    if command is not None:
        write_next_steps(page, audits, command)


def _write_top(page: Page, title: str, found: Sequence[Loss], show: Sequence[Fate]) -> None:
    if all(loss.item.fate in show for loss in found):
        return
    page.heading(title, losses.extent(len(found[:_TOP]), len(found)))
    for loss in found[:_TOP]:
        item, audit = loss
        wording, is_name = Wording.of(audit), item.family is Family.NAME
        about = [
            (item.text if is_name else kind_of(item), "bold"),
            (said_by(item, wording.unit), "dim"),
            (verdict(item, wording), TONES[item.fate]),
            *((mark, "yellow") for mark in marks(item, audit.compaction, wording.unit)),
        ]
        page.write(*dotted(about), lead=(f"  {item.id}  ", "dim"))
        if not is_name:
            page.write(quoted(item.text), indent=4)
        write_facts(page, brief_facts(item, wording.unit, losses.own_reason(loss)), most=4)


def _write_breakdown(page: Page, tally: Tally, wording: Wording) -> None:
    for family, part in breakdown.families(tally).items():
        whole, parts = breakdown.kept_and_dropped(part, wording), breakdown.where_held(part)
        rows: list[list[Span]] = []
        for row in (*whole, *parts):
            drawn = bar(row.share, page.width // 6), TONES.get(row.tone, "yellow") if row.share.part else "dim"
            figure = out_of(row.share)
            rows.append([row.title if row in whole else f"  {row.title}", drawn, figure, row.share.percent])
        page.heading(breakdown.TITLES[family])
        page.table(rows, "<<>>")
        if details := [f"{row.title.capitalize()}: {row.detail}." for row in (*whole, *parts) if row.detail]:
            page.write((" ".join(details), "dim"), indent=2)


def _write_kinds(page: Page, tally: Tally) -> None:
    if not (kinds := breakdown.by_kind(tally)):
        return
    fates = breakdown.fate_columns(tally)
    rows: list[list[Span]] = [[("By kind", "bold"), *((title, "dim") for title in ("total", *fates))]]
    for kind, part in kinds.items():
        counts = [(f"{n:,}", TONES[fate]) if (n := part.count(fate)) else ("-", "dim") for fate in fates]
        rows.append([f"  {kind}", f"{part.total:,}", *counts])
    page.gap()
    page.table(rows, "<" + ">" * (len(fates) + 1), indent=0)


def _write_costs(page: Page, audit: Audit) -> None:
    if not audit.consequences:
        return
    unit = audit.session.line_unit
    page.heading(f"What followed compaction {audit.compaction.number}")
    incidents, redone = costs.incidents(audit), costs.work_redone(audit)
    if len(incidents) > _TOP_OF_EACH:
        page.write(f"{costs.incident_total([audit])} The first {_TOP_OF_EACH}:", indent=2)
    for each, statement in incidents[:_TOP_OF_EACH]:
        page.write((costs.TITLES[each.kind], "red" if each.kind == "breach" else "yellow"), indent=2)
        lines = {each.line_before: statement, each.line_after: each.text}
        write_facts(page, [Fact(f"{unit} {line}", quoted(text)) for line, text in lines.items()], most=2)
    if redone:
        page.write(costs.redone_total(audit), indent=2)
    for each in redone[:_TOP_OF_EACH]:
        cost = f" ({unit}s {each.line_before} and {each.line_after}, {each.tokens:,} tokens)"
        page.write(each.text, (cost, "dim"), lead=("read " if each.kind == "reread" else "ran  ", "dim"), indent=4)


def _write_series(page: Page, audits: Sequence[Audit]) -> None:
    for title, table in series.tables(audits).items():
        _write_table(page, title, table)
    if curves := series.curves(audits):
        rows: list[list[Span]] = [["", *((title, "dim") for title in series.GENERATIONS[: len(curves[0].shares)])]]
        for which, shares in curves:
            style = "bold" if isinstance(which, Family) else ""
            rows.append([(f"{which}s" if style else f"  {which}", style), *((_cell(each), style) for each in shares)])
        page.heading("Survival by generation")
        page.write((series.CAPTION, "dim"), indent=2)
        page.table(rows, "<" + ">" * len(curves[0].shares))
    if late := series.late_losses(audits):
        histories = series.histories(audits)
        page.heading("Kept at first, but not later", losses.extent(len(late[:_TOP_OF_EACH]), len(late)))
        for step in late[:_TOP_OF_EACH]:
            page.write(quoted(step.item.text), indent=2, most=2)
            page.write((histories[step.item.id], "dim"), indent=4)


def _write_table(page: Page, title: str, table: Sequence[Sequence[str]]) -> None:
    header, *rows = table
    page.heading(title)
    page.table([[(cell, "dim") for cell in header], *rows], ">" * len(header))


def _cell(share: Share) -> str:
    return f"{share.part}/{share.whole} {share.percent:>4}" if share.whole else "-"
