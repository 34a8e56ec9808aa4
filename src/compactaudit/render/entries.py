"""Writes what the terminal reports share: items in full, bars and sources."""

from collections.abc import Iterable, Sequence
from itertools import product

from compactaudit.model import Audit, Family, Fate, Item, Tally
from compactaudit.render import outline
from compactaudit.render.breakdown import where_held
from compactaudit.render.facts import Fact, facts
from compactaudit.render.losses import listings
from compactaudit.render.page import TONES, Page, Span, bar
from compactaudit.render.phrases import Wording, kind_of, quoted, verdict

_MARGIN = 4
_TERM_WIDTH = 11


def write_full(page: Page, item: Item, audit: Audit) -> None:
    """An item with all its evidence. Nothing is cut."""
    wording = Wording.of(audit)
    name = [(item.text, "bold")] if item.family is Family.NAME else []
    about = [*name, (kind_of(item), "dim" if name else "bold"), (verdict(item, wording), TONES[item.fate])]
    page.write(*dotted(about), lead=(f"  {item.id}  ", "dim"))
    if not name:
        page.write(quoted(item.text), indent=_MARGIN)
    write_facts(page, facts(item, audit.compaction, wording.unit))


def write_listings(page: Page, audits: Sequence[Audit], show: Iterable[Fate]) -> None:
    """Every item of each of these fates."""
    for fate, audit in product(dict.fromkeys(show), audits):
        where = f" at compaction {audit.compaction.number}" if audits[1:] else ""
        for title, items in listings(audit, fate).items():
            _write_all(page, title + where, items, audit)


def _write_all(page: Page, title: str, items: Sequence[Item], audit: Audit) -> None:
    page.heading(title, f"{len(items):,}" if items else "none")
    for number, item in enumerate(items):
        if number:
            page.gap()
        write_full(page, item, audit)


def write_bars(page: Page, tally: Tally) -> None:
    """Where the dropped items were."""
    rows: list[list[Span]] = [
        [
            row.title,
            (bar(row.share, 20 if page.is_wide else 12), TONES[row.tone] if row.share.part else "dim"),
            f"{row.share.part:,}",
            row.share.percent,
            (row.detail if page.is_wide else "", "dim"),
        ]
        for row in where_held(tally)
    ]
    page.table(rows, "<<>><")


def write_facts(page: Page, found: Iterable[Fact], most: int | None = None) -> None:
    """Facts under an item, with their terms in a column."""
    for term, text in found:
        page.write(text, lead=(f"{term} ".ljust(_TERM_WIDTH), "dim"), indent=_MARGIN, most=most)


def dotted(spans: Iterable[Span]) -> list[Span]:
    """The spans with a dot between each two."""
    return [each for span in spans for each in ((" · ", "dim"), span)][1:]


def write_sources(page: Page, audits: Sequence[Audit]) -> None:
    """Where the audits looked, and what they had to leave out."""
    page.heading("Where it looked", "as of the compaction" if len(audits) == 1 else "as of each compaction")
    for source, where, detail in outline.places(audits):
        page.write(where, (f" ({detail})" if detail else "", "dim"), lead=(source.ljust(9), "dim"), indent=2)
    for warning in outline.warnings(audits):
        page.write(warning, lead=("warning  ", "yellow"), indent=2)
