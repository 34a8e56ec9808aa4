"""The Markdown report, to paste into an issue."""

from collections.abc import Iterable, Iterator, Sequence

from compactaudit.model import Audit, Compaction, Family, Fate, Item
from compactaudit.render import outline
from compactaudit.render.phrases import FATE_WORDS, Fact, brief_facts, facts, marks, quoted, said_by, verdict
from compactaudit.render.tables import markdown_code as code
from compactaudit.render.tables import markdown_table as table
from compactaudit.render.tables import markdown_text as text
from compactaudit.report import costs

_TOP_OF_ONE = 20
_TOP_OF_SEVERAL = 5
_GENERATIONS = 6


def render_markdown(audits: Sequence[Audit], show: Iterable[Fate] = ()) -> str:
    """The report, with the top of each list. Items with a fate in `show` are listed in full."""
    return "\n\n".join(filter(None, _blocks(audits, tuple(dict.fromkeys(show))))) + "\n"


def _blocks(audits: Sequence[Audit], show: Sequence[Fate]) -> Iterator[str]:
    yield f"# Compaction audit: {text(outline.session_title(audits[0].session))}"
    if len(audits) > 1:
        yield from _series(audits)
    for audit in audits:
        yield from _audit(audit, _TOP_OF_SEVERAL if len(audits) > 1 else _TOP_OF_ONE, show)
    yield "## Where it looked"
    yield "\n".join(
        f"- {place.source}: {code(place.where)}" + (f" ({text(place.detail)})" if place.detail else "")
        for place in outline.places(audits)
    )
    yield from (f"> **Warning:** {text(warning)}" for warning in outline.warnings(audits))
    yield "Made by compactaudit. Every fate is as of the time of the compaction."


def _series(audits: Sequence[Audit]) -> Iterator[str]:
    from compactaudit.report.series import CAPTION, Series, history

    series = Series.of(audits)
    yield f"**{' '.join(outline.answer(*audits))}**"
    header, *rows = series.timeline()
    yield table(header, rows, numeric=range(2, len(header)))
    if curves := series.curves(_GENERATIONS):
        header = ["Kind", *(f"After {n}" for n in series.generations(_GENERATIONS))]
        rows = [
            [
                f"**{which}s**" if isinstance(which, Family) else which,
                *(text(str(s)) if s.whole else "-" for s in shares),
            ]
            for which, shares in curves
        ]
        yield from ("## Survival by generation", CAPTION, table(header, rows, numeric=range(1, len(header))))
        yield text(series.said_again())
    if late := series.late_losses():
        top = late[:_TOP_OF_ONE]
        yield f"### Kept at first, lost later ({outline.extent(len(top), len(late))})"
        yield "\n".join(f"- **{each.item.kind}** {_wording(each.item)} ({history(each)})" for each in top)


def _audit(audit: Audit, most: int, show: Sequence[Fate]) -> Iterator[str]:
    title, *details = outline.heading(audit)
    yield f"## {title}"
    yield f"**{' '.join(outline.answer(audit))}**"
    yield from (f"> {text(notice)}" for notice in outline.notices([audit]))
    yield text(" ".join(filter(None, (", ".join(details) + "." if details else "", outline.sizes(audit)))))
    yield from _top(audit, outline.lost_statements(audit), most)
    yield from _figures(audit)
    yield from _top(audit, outline.lost_names(audit), most)
    for fate in show:
        items = audit.having(fate)
        yield f"### Every item {FATE_WORDS[fate]} ({len(items):,})"
        yield "\n".join(_entry(item, verdict(item), facts(item, audit.compaction)) for item in items)
    yield from _costs(audit, most)
    if labels := outline.labels(audit.tally):
        yield from (f"### Gone for good: {outline.gone_for_good(audit.tally)}", labels)


def _figures(audit: Audit) -> Iterator[str]:
    for family in outline.families(audit):
        whole, parts = outline.breakdown(audit, family)
        rows = [
            [margin + row.title, f"{row.share.part:,} of {row.share.whole:,}", text(row.share.percent), row.detail]
            for margin, group in (("", whole), ("↳ ", parts))
            for row in group
        ]
        yield f"### {family.capitalize()}s"
        yield table(["Fate", "Count", "Share", "Of which"], rows, numeric=(1, 2))
    if kinds := outline.by_kind(audit):
        fates = outline.fate_columns(audit.tally)
        rows = [[kind, f"{part.total:,}", *(f"{part.count(fate):,}" for fate in fates)] for kind, part in kinds.items()]
        yield "### By kind"
        yield table(["Kind", "Total", *(fate.capitalize() for fate in fates)], rows, numeric=range(1, len(fates) + 2))


def _top(audit: Audit, selection: outline.Selection, most: int) -> Iterator[str]:
    if selection.items:
        top = selection.top(most)
        yield f"### {selection.title} ({outline.extent(len(top), len(selection.items))})"
        yield from filter(None, ["\n".join(_brief(item, audit.compaction) for item in top), text(selection.rest(most))])


def _brief(item: Item, compaction: Compaction) -> str:
    return _entry(item, "; ".join([said_by(item, 3), verdict(item), *marks(item, compaction)]), brief_facts(item))


def _entry(item: Item, about: str, found: Iterable[Fact]) -> str:
    head = f"- **{item.kind}** {_wording(item)} ({about}) `{item.id}`"
    return "\n".join([head, *(f"  - *{term}:* {text(words)}" for term, words in found)])


def _wording(item: Item) -> str:
    return code(item.text) if item.family is Family.NAME else text(quoted(item.text))


def _costs(audit: Audit, most: int) -> Iterator[str]:
    if not audit.consequences:
        return
    yield "### What followed"
    yield "\n".join(
        f"- **{costs.TITLES[each.kind]}**\n  - *line {each.line_before}:* {text(quoted(statement))}\n"
        f"  - *line {each.line_after}:* {text(quoted(each.text))}"
        for each, statement in costs.incidents(audit)
    )
    if redone := costs.work_redone(audit):
        rows = [
            [costs.TITLES[each.kind], code(each.text), each.line_before, each.line_after, f"{each.tokens:,}"]
            for each in redone[:most]
        ]
        yield costs.redone_total(audit) + (f" The dearest {most}:" if redone[most:] else "")
        yield table(["What", "File or command", "First line", "Later line", "Tokens"], rows, numeric=(2, 3, 4))
