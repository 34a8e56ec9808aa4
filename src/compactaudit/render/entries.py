"""Writes items on a terminal page, briefly or in full."""

from collections.abc import Iterable, Sequence

from compactaudit.model import Audit, Compaction, Family, Fate, Item
from compactaudit.render import outline
from compactaudit.render.page import TONES, Page, Span
from compactaudit.render.phrases import FATE_WORDS, Fact, facts, location, loss_facts, marks, quoted, said_by, verdict
from compactaudit.text.plain import one_line

_MARGIN = 4
_TERM_WIDTH = 11


def write_brief(page: Page, item: Item, compaction: Compaction, mixed: bool) -> None:
    """A lost item in a few lines. `mixed` says that the heading above does not give its fate."""
    if item.family is Family.NAME:
        fate = [(FATE_WORDS[item.fate], TONES[item.fate])] if mixed else []
        about = [(item.text, "bold"), (said_by(item, 1), "dim"), *fate]
        page.write(*dotted(about), lead=_id(item), most=3)
        _quote_around_name(page, item)
    else:
        about = [(item.kind, "bold"), (said_by(item, 1), "dim"), (verdict(item), TONES[item.fate])]
        page.write(*dotted(about), lead=_id(item))
        page.write(quoted(item.text), indent=_MARGIN, most=3)
        for fact in loss_facts(item):
            write_facts(page, [fact], most=1 if fact.term == "closest" else 2)
        if item.fate is not Fate.UNCHECKED:
            write_facts(page, [Fact("held by", location(each)) for each in item.evidence[:1]], most=1)
    if found := marks(item, compaction):
        page.write(("; ".join(found), "yellow"), indent=_MARGIN)


def write_line(page: Page, item: Item) -> None:
    """An item on one line."""
    text = quoted(item.text) if item.family is Family.STATEMENT else item.text
    page.write((f"{item.kind}, line {item.lines[0] if item.lines else '?'}: ", "dim"), text, lead=_id(item), most=1)


def write_full(page: Page, item: Item, compaction: Compaction) -> None:
    """An item with all its evidence. Nothing is cut."""
    name = [(item.text, "bold")] if item.family is Family.NAME else []
    about = [*name, (item.kind, "dim" if name else "bold"), (verdict(item), TONES[item.fate])]
    page.write(*dotted(about), lead=_id(item))
    if not name:
        page.write(quoted(item.text), indent=_MARGIN)
    write_facts(page, facts(item, compaction))


def write_listings(page: Page, audit: Audit, show: Iterable[Fate]) -> None:
    """Every item of each of these fates."""
    for fate in dict.fromkeys(show):
        items = audit.having(fate)
        page.heading(f"Every item {FATE_WORDS[fate]}", f"{len(items):,}" if items else "none")
        for item in items:
            write_full(page, item, audit.compaction)
            page.gap()


def write_facts(page: Page, found: Iterable[Fact], most: int | None = None) -> None:
    """Facts under an item, with their terms in a column."""
    for term, text in found:
        page.write(text, lead=(f"{term} ".ljust(_TERM_WIDTH), "dim"), indent=_MARGIN, most=most)


def dotted(spans: Iterable[Span]) -> list[Span]:
    """The spans with a dot between each two."""
    return [each for span in spans for each in ((" · ", "dim"), span)][1:]


def _id(item: Item) -> Span:
    return f"  {item.id}  ", "dim"


def _quote_around_name(page: Page, item: Item) -> None:
    spelling = next((each for each in (item.text, *item.spellings) if each in item.quote), "")
    if not item.quote.replace(spelling, "").strip("`*-. "):
        return
    room, quote = page.width - _MARGIN - 2, item.quote
    name_ends = quote.find(spelling) + len(spelling)
    if len(quote) > room and name_ends > room * 3 // 4:
        # Start late enough to show the name and a little after it, but no later than fills the line.
        start = min(name_ends - room * 3 // 4, len(quote) - room + len("..."), quote.find(spelling))
        quote = "…" + quote[quote.find(" ", start, quote.find(spelling)) + 1 or start :] if start > 0 else quote
    quote = one_line(quote, room)
    before, name, after = quoted(quote).partition(spelling) if spelling else (quoted(quote), "", "")
    page.write(before, (name, "underline"), after, indent=_MARGIN, most=1)


def write_sources(page: Page, audits: Sequence[Audit]) -> None:
    """Where the audits looked, and what they had to leave out."""
    page.heading("Where it looked", "as of the compaction" if len(audits) == 1 else "as of each compaction")
    for source, where, detail in outline.places(audits):
        page.write(where, (f" ({detail})" if detail else "", "dim"), lead=(source.ljust(9), "dim"), indent=2)
    for warning in outline.warnings(audits):
        page.write(warning, lead=("warning  ", "yellow"), indent=2)
