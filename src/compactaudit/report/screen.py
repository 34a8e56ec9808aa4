"""The default text report: the answer on one screen."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from compactaudit.model import Audit, Family, Fate, Item, Speaker
from compactaudit.render import breakdown, losses, outline
from compactaudit.render.entries import dotted, write_bars
from compactaudit.render.facts import Fact
from compactaudit.render.losses import Loss
from compactaudit.render.page import Page, Span
from compactaudit.render.phrases import FATE_WORDS, Wording, marks, missing_details, out_of, quoted, spoken_line
from compactaudit.render.verdict import answer, caveat
from compactaudit.report import costs
from compactaudit.report.next_steps import write_next_step
from compactaudit.text.plain import first_few, one_line

MOST_LINES = 36

_NAMES_SHOWN = 6
_LONGEST_NAME = 40
_LONG_FOLDERS = re.compile(r"(?<!\S)\S{16,}[/\\](?=\S)")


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
    _Room(quotes=2, lines_each=2, is_airy=False),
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
    page.write((" ".join(answer(*audits)), "bold"))
    if any(audit.size for audit in audits):
        page.write((caveat(audits), "dim"))


def write_remark(page: Page, remark: Fact, most: int | None = None) -> None:
    """Something that the reader must know at once."""
    page.notice((f"{remark.term}: ", "yellow"), remark.text, most=most)


def _write_draft(audits: Sequence[Audit], command: str | None, room: _Room, page: Page) -> None:
    write_opening(page, audits)
    _write_remarks(page, audits, room)
    n_left = room.quotes
    for title, words in losses.word_lists(audits).items():
        _write_quotes(page, title, words, max(n_left, 1), room)
        n_left -= len(words)
    _write_structure(page, audits, room)
    _write_names(page, audits, room)
    _gap(page, room)
    if room.is_airy and (followed := costs.incident_total(audits)):
        page.write(f"Afterwards: {followed}")
    more = "For more: --verbose." if command is not None else ""
    if closing := " ".join(filter(None, (outline.reassurance(audits), more))):
        page.write(closing)
    if command is not None:
        write_next_step(page, audits, command, may_continue=room.is_airy and room.quotes == _ROOMS[0].quotes)


def _write_structure(page: Page, audits: Sequence[Audit], room: _Room) -> None:
    """One of each sort, or a few where there is room. They get less room than the user's words."""
    structure = losses.lost_structure(audits)
    n_sorts = len({losses.structure_sort(loss.item) for loss in structure})
    n_shown = min(max(n_sorts, 3 if room.is_airy else 1), 7)
    own_room = room._replace(lines_each=2 if room.is_airy and not page.is_wide else 1)
    _write_quotes(page, f"Also {Wording.of(*audits).absent}", structure, n_shown, own_room)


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
    reasons_said: set[str] = set()
    for loss, place in zip(shown, places, strict=True):
        lead, opening = (f"  {place:<{max(map(len, places))}}  ", "") if page.is_wide else ("- ", f"{place} ")
        _write_quote(page, loss, lead, opening, room)
        if reason := losses.own_reason(loss):
            why = "" if reason in reasons_said else f": {_without_folders(reason)}"
            page.write(("unchecked", "cyan"), (why, "dim"), indent=len(lead), most=room.lines_each)
            reasons_said.add(reason)


def _without_folders(reason: str) -> str:
    """A reason with only the last part of each long path, so that its end is not cut off."""
    return _LONG_FOLDERS.sub("…/", reason)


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
    if is_words and (missing := missing_details(item)):
        asides.append([("weakened, missing ", "dim"), (missing, "red")])
    if tags and is_words:
        asides.append([("; ".join(tags), "yellow")])
    for spans in asides:
        page.write(*spans, indent=len(lead), most=max(room.lines_each - 1, 1))


def _write_names(page: Page, audits: Sequence[Audit], room: _Room) -> None:
    tally = breakdown.total(audits).only(Family.NAME)
    if not tally.total:
        return
    amount = f"{tally.dropped.part:,}" if audits[1:] else out_of(tally.dropped)
    what = (" (files, functions, flags, terms)" if page.is_wide else "", "dim")
    _gap(page, room)
    page.write(("Names", "bold"), what, (f": {amount} {Wording.of(*audits).absent}", "bold"))
    write_bars(page, tally)
    names = [loss.item for loss in losses.lost_names(audits)]
    nowhere = [item for item in names if item.fate is Fate.NOWHERE]
    notices = outline.notices(audits, most=1)
    _write_examples(page, "Held nowhere", nowhere, room)
    for notice in notices:
        page.write((_without_folders(notice), "dim"), indent=2, most=room.lines_each + 1)
    if not nowhere:
        _write_examples(page, "Such as" if notices else "Unchecked", names, room)


def _write_examples(page: Page, title: str, names: Sequence[Item], room: _Room) -> None:
    if texts := list(dict.fromkeys(one_line(item.text, _LONGEST_NAME) for item in names)):
        listed = first_few(texts, _NAMES_SHOWN)
        page.write((f"{title}: ", "dim"), listed, indent=2, most=min(room.lines_each, 2))
