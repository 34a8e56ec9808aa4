"""The default text report: the answer on one screen."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from compactaudit.model import Audit, Family, Fate, Speaker
from compactaudit.render import breakdown, losses, outline
from compactaudit.render.entries import dotted, write_bars
from compactaudit.render.losses import Loss
from compactaudit.render.page import Page, Span
from compactaudit.render.phrases import FATE_WORDS, Fact, Wording, marks, quoted, spoken_line
from compactaudit.report import costs
from compactaudit.report.next_steps import write_next_step

MOST_LINES = 36

_NAMES_SHOWN = 6


class _Room(NamedTuple):
    """How much a draft of the screen may show."""

    quotes: int
    lines_each: int
    is_airy: bool = True
    """Whether there is room for empty lines, a long command and a second of anything."""


_ROOMS = (
    _Room(quotes=5, lines_each=3),
    _Room(quotes=5, lines_each=2),
    _Room(quotes=4, lines_each=2),
    _Room(quotes=3, lines_each=2),
    _Room(quotes=3, lines_each=2, is_airy=False),
    _Room(quotes=3, lines_each=1, is_airy=False),
    _Room(quotes=2, lines_each=1, is_airy=False),
    _Room(quotes=1, lines_each=1, is_airy=False),
)


def write_screen(page: Page, audits: Sequence[Audit], command: str | None) -> None:
    """Write the fullest draft that fits. `command` holds the arguments of the next step, or is `None` for no step."""
    page.write_first_that_fits([partial(_write_draft, audits, command, room) for room in _ROOMS], MOST_LINES)


def write_opening(page: Page, audits: Sequence[Audit]) -> None:
    """The title, the verdict and what it does not cover."""
    page.title("audit", outline.session_title(audits[0].session))
    page.write(*dotted((part, "dim") for part in outline.subtitle(audits)))
    page.gap()
    page.write((" ".join(outline.answer(*audits)), "bold"))
    if any(audit.size for audit in audits):
        page.write((outline.caveat(audits), "dim"))


def write_remark(page: Page, remark: Fact, most: int | None = None) -> None:
    """Something that the reader must know at once."""
    page.write((f"{remark.term}: ", "yellow"), remark.text, lead=("! ", "bold yellow"), most=most)


def _write_draft(audits: Sequence[Audit], command: str | None, room: _Room, page: Page) -> None:
    write_opening(page, audits)
    _write_remarks(page, audits, room)
    words, structure = losses.lost_words(audits), losses.lost_structure(audits)
    wording = Wording.of(*audits)
    _write_quotes(page, losses.words_title(audits), words, room.quotes, room)
    n_sorts = len({losses.structure_sort(loss.item) for loss in structure})
    n_shown = min(max(n_sorts, 3 if room.is_airy else 1), 7)
    _write_quotes(page, f"Also {wording.absent}", structure, n_shown, room._replace(lines_each=_structure_lines(page)))
    _write_names(page, audits, room)
    for notice in outline.notices(audits, most=1):
        page.write((notice, "dim"), indent=2, most=room.lines_each + 1)
    _gap(page, room)
    if room.is_airy and (followed := costs.incident_total(audits)):
        page.write(f"Afterwards: {followed}")
    more = "For more: --verbose." if command is not None else ""
    if closing := " ".join(filter(None, (outline.reassurance(audits), more))):
        page.write(closing)
    if command is not None:
        write_next_step(page, audits, command, may_continue=room.is_airy and room.quotes == _ROOMS[0].quotes)


def _structure_lines(page: Page) -> int:
    return 1 if page.is_wide else 2


def _gap(page: Page, room: _Room) -> None:
    if room.is_airy:
        page.gap()


def _write_remarks(page: Page, audits: Sequence[Audit], room: _Room) -> None:
    most = room.lines_each + (1 if page.is_wide else 2)
    by_term: dict[str, list[str]] = {}
    for term, text in outline.remarks(audits):
        by_term.setdefault(term, []).append(text)
    for term, texts in by_term.items():
        count = f" ({len(texts):,})" if texts[1:] else ""
        write_remark(page, Fact(term + count, " ".join(texts)), most)


def _write_quotes(page: Page, title: str, found: Sequence[Loss], most: int, room: _Room) -> None:
    if not found:
        return
    shown = found[:most]
    _gap(page, room)
    page.write((title, "bold"), (f" ({losses.extent(len(shown), len(found))})", "dim"))
    places = [_place(loss) for loss in shown]
    for loss, place in zip(shown, places, strict=True):
        if page.is_wide:
            _write_quote(page, loss, f"  {place:<{max(map(len, places))}}  ", "", room)
        else:
            _write_quote(page, loss, "- ", f"{place} ", room)


def _place(loss: Loss) -> str:
    line = spoken_line(loss.item)
    return f"{loss.audit.session.line_unit} {line}" if line else "added"


def _write_quote(page: Page, loss: Loss, lead: str, opening: str, room: _Room) -> None:
    item, audit = loss
    is_words = losses.is_words(item)
    tags = [FATE_WORDS[item.fate]] if item.fate in (Fate.GIT, Fate.NOTES, Fate.DISK) else []
    tags += marks(item, audit.compaction, audit.session.line_unit)
    speaker = f"{item.speaker}: " if is_words and item.speaker is not Speaker.USER else ""
    text = losses.shown_text(item)
    page.write((opening + speaker, "dim"), text, lead=(lead, "dim"), most=room.lines_each)
    asides: list[list[Span]] = []
    if item.answers:
        asides.append([("answers ", "dim"), quoted(item.answers)])
    if item.missing:
        asides.append([("weakened, missing ", "dim"), (", ".join(item.missing), "red")])
    if tags and is_words:
        asides.append([("; ".join(tags), "yellow")])
    for spans in asides:
        page.write(*spans, indent=len(lead), most=max(room.lines_each - 1, 1))


def _write_names(page: Page, audits: Sequence[Audit], room: _Room) -> None:
    tally = breakdown.total(audits).only(Family.NAME)
    if not tally.total:
        return
    amount = f"{tally.dropped.part:,}" if audits[1:] else f"{tally.dropped.part:,} of {tally.total:,}"
    what = (" (files, functions, flags, terms)" if page.is_wide else "", "dim")
    _gap(page, room)
    page.write(("Names", "bold"), what, (f": {amount} {Wording.of(*audits).absent}", "bold"))
    write_bars(page, tally)
    if names := losses.lost_names(audits):
        fate = names[0].item.fate
        texts = list(dict.fromkeys(loss.item.text for loss in names if loss.item.fate is fate))
        listed = ", ".join(texts[:_NAMES_SHOWN]) + (", …" if texts[_NAMES_SHOWN:] else "")
        page.write((f"{FATE_WORDS[fate].capitalize()}: ", "dim"), listed, indent=2, most=min(room.lines_each, 2))
