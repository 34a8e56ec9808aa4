"""The Markdown report, to paste into an issue."""

from collections.abc import Iterable, Iterator, Sequence

from compactaudit.model import Audit, Family, Fate, Item, Tally
from compactaudit.render import breakdown, losses, outline
from compactaudit.render.facts import Fact, brief_facts, facts
from compactaudit.render.losses import Loss
from compactaudit.render.phrases import Wording, kind_of, marks, out_of, quoted, said_by, verdict
from compactaudit.render.tables import MARKDOWN_FOOTER
from compactaudit.render.tables import markdown_code as code
from compactaudit.render.tables import markdown_table as table
from compactaudit.render.tables import markdown_text as text
from compactaudit.render.verdict import answer, caveat
from compactaudit.report import costs, series

_TOP = 20


def render_markdown(audits: Sequence[Audit], show: Iterable[Fate] = ()) -> str:
    """The report, with the top of each list. Items with a fate in `show` are listed in full."""
    return "\n\n".join(filter(None, _blocks(audits, tuple(dict.fromkeys(show))))) + "\n"


def _blocks(audits: Sequence[Audit], show: Sequence[Fate]) -> Iterator[str]:
    tally, wording = breakdown.total(audits), Wording.of(*audits)
    yield from _opening(audits)
    for title, words in losses.word_lists(audits).items():
        yield from _top(title, words)
    yield from _top(f"Also {wording.absent}", losses.lost_structure(audits))
    yield from _figures(tally, wording)
    yield from _top("Names held nowhere or unchecked", losses.lost_names(audits))
    if audits[1:]:
        yield from _series(audits)
    for audit in audits:
        for fate in show:
            yield from _listing(audit, fate)
        yield from _costs(audit)
    if labels := breakdown.labels(tally, wording):
        yield from (f"## Gone for good: {outline.gone_for_good(tally)}", labels)
    yield "## Where it looked"
    yield "\n".join(
        f"- {place.source}: {code(place.where)}" + (f" ({text(place.detail)})" if place.detail else "")
        for place in outline.places(audits)
    )
    yield from (f"> **Warning:** {text(warning)}" for warning in outline.warnings(audits))
    yield MARKDOWN_FOOTER


def _opening(audits: Sequence[Audit]) -> Iterator[str]:
    yield f"# Compaction audit: {text(outline.session_title(audits[0].session))}"
    yield text(" · ".join(outline.subtitle(audits)))
    yield f"**{text(' '.join(answer(*audits)))}**"
    yield f"{caveat(audits)} {outline.reassurance(audits)}".strip()
    yield from (f"> {term}: {text(words)}" for term, words in outline.remarks(audits))
    yield from (f"> {text(notice)}" for notice in outline.notices(audits))
    if not audits[1:]:
        yield text(breakdown.sizes(audits[0]))


def _series(audits: Sequence[Audit]) -> Iterator[str]:
    for title, (header, *rows) in series.tables(audits).items():
        yield from (f"## {title}", table(header, rows, numeric=range(1, len(header))))
    if curves := series.curves(audits):
        header = ["Kind", *series.GENERATIONS[: len(curves[0].shares)]]
        rows = [
            [
                f"**{which}s**" if isinstance(which, Family) else which,
                *(text(str(share)) if share.whole else "-" for share in shares),
            ]
            for which, shares in curves
        ]
        yield from ("## Survival by generation", series.CAPTION, table(header, rows, numeric=range(1, len(header))))
    if late := series.late_losses(audits):
        histories = series.histories(audits)
        yield f"## Kept at first, but not later ({losses.extent(len(late[:_TOP]), len(late))})"
        yield "\n".join(f"- {_wording(step.item)} ({histories[step.item.id]})" for step in late[:_TOP])


def _figures(tally: Tally, wording: Wording) -> Iterator[str]:
    for family, part in breakdown.families(tally).items():
        rows = [
            [margin + row.title, out_of(row.share), text(row.share.percent), row.detail]
            for margin, group in (("", breakdown.kept_and_dropped(part, wording)), ("↳ ", breakdown.where_held(part)))
            for row in group
        ]
        yield f"## {breakdown.TITLES[family]}"
        yield table(["Fate", "Count", "Share", "Of which"], rows, numeric=(1, 2))
    if kinds := breakdown.by_kind(tally):
        fates = breakdown.fate_columns(tally)
        rows = [[kind, f"{part.total:,}", *(f"{part.count(fate):,}" for fate in fates)] for kind, part in kinds.items()]
        yield "## By kind"
        yield table(["Kind", "Total", *(fate.capitalize() for fate in fates)], rows, numeric=range(1, len(fates) + 2))


def _top(title: str, found: Sequence[Loss]) -> Iterator[str]:
    if found:
        yield f"## {title} ({losses.extent(len(found[:_TOP]), len(found))})"
        yield "\n".join(map(_brief, found[:_TOP]))


def _listing(audit: Audit, fate: Fate) -> Iterator[str]:
    wording = Wording.of(audit)
    for title, items in losses.listings(audit, fate).items():
        yield f"## {title} at compaction {audit.compaction.number} ({len(items):,})"
        yield "\n".join(
            _entry(item, verdict(item, wording), facts(item, audit.compaction, wording.unit)) for item in items
        )


def _brief(loss: Loss) -> str:
    item, audit = loss
    wording = Wording.of(audit)
    about = [said_by(item, wording.unit), verdict(item, wording), *marks(item, audit.compaction, wording.unit)]
    return _entry(item, "; ".join(about), brief_facts(item, wording.unit, losses.own_reason(loss)))


def _entry(item: Item, about: str, found: Iterable[Fact]) -> str:
    head = f"- **{kind_of(item)}** {_wording(item)} ({about}) `{item.id}`"
    return "\n".join([head, *(f"  - *{term}:* {text(words)}" for term, words in found)])


def _wording(item: Item) -> str:
    return code(item.text) if item.family is Family.NAME else text(quoted(item.text))


def _costs(audit: Audit) -> Iterator[str]:
    if not audit.consequences:
        return
    unit = audit.session.line_unit
    yield f"## What followed compaction {audit.compaction.number}"
    yield "\n".join(
        f"- **{costs.TITLES[each.kind]}**\n  - *{unit} {each.line_before}:* {text(quoted(statement))}\n"
        f"  - *{unit} {each.line_after}:* {text(quoted(each.text))}"
        for each, statement in costs.incidents(audit)
    )
    if redone := costs.work_redone(audit):
        rows = [
            [costs.TITLES[each.kind], code(each.text), each.line_before, each.line_after, f"{each.tokens:,}"]
            for each in redone[:_TOP]
        ]
        yield costs.redone_total(audit) + (f" The dearest {_TOP}:" if redone[_TOP:] else "")
        yield table(["What", "File or command", f"First {unit}", f"Later {unit}", "Tokens"], rows, numeric=(2, 3, 4))
