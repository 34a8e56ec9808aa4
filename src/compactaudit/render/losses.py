"""Picks the dropped items that a report quotes. A candidate is never among the top."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from compactaudit.model import Audit, Basis, Family, Fate, Item, Kind, Speaker
from compactaudit.render.phrases import FATE_WORDS, NOT_VISIBLE, Wording, may_be_kept, quoted

_SORT = re.compile(r"[A-Z][a-z]{1,15}(?: [a-z]{1,15})?(?=: )")
_SORTS_BY_KIND = {Kind.OPEN: "To-do", Kind.PASTE: "Pasted text", Kind.ERROR: "Error"}


class Loss(NamedTuple):
    """An item that was not kept, with the audit that lists it."""

    item: Item
    audit: Audit


def known_items(audits: Iterable[Audit]) -> list[Item]:
    """The items that a headline may count. An item counts at each compaction that it meets."""
    return [item for audit in audits for item in audit.items if item.is_known]


def is_structure(item: Item) -> bool:
    """Whether a statement stands for something in the context that is no sentence: an image, a to-do, a skill."""
    is_recorded = item.family is Family.STATEMENT and item.basis is Basis.RECORD
    return is_recorded and (item.speaker is not Speaker.USER or item.kind in (Kind.PASTE, Kind.ERROR))


def is_words(item: Item) -> bool:
    """Whether an item is somebody's sentence."""
    return item.family is Family.STATEMENT and not is_structure(item)


def word_lists(audits: Sequence[Audit]) -> dict[str, list[Loss]]:
    """The lost sentences by their heading: a review's points, and apart from those the ones that it did not judge."""
    words = _lost_words(audits)
    reviewed = [loss for loss in words if loss.item.basis is Basis.REVIEW]
    others = [loss for loss in words if loss.item.basis is not Basis.REVIEW]
    whose = "Your words" if all(loss.item.speaker is Speaker.USER for loss in others) else "Statements"
    if any(audit.reviewed for audit in audits):
        whose += " outside the review"
    lists = {"Reviewed points": reviewed, whose: others}
    return {f"{title}, {_absent(found)}": found for title, found in lists.items() if found}


def _absent(found: Sequence[Loss]) -> str:
    """What can be said of all these losses."""
    if any(may_be_kept(loss.item) for loss in found):
        return f"{NOT_VISIBLE} in the summary"
    return Wording.of(*(loss.audit for loss in found)).absent


def _lost_words(audits: Sequence[Audit]) -> list[Loss]:
    """The user's sentences and the reviewed points, with the last request first if it is among them."""
    losses = _losses(audits, is_words)
    typed = (item.lines[-1] for item in known_items(audits[-1:]) if item.speaker is Speaker.USER and item.lines)
    last_line = max(typed, default=None)

    def is_last_request(item: Item) -> bool:
        return item.kind is Kind.OPEN and item.speaker is Speaker.USER and last_line in item.lines

    request = next((loss for loss in losses if is_last_request(loss.item) and not is_settled(loss.item)), None)
    return sorted(losses, key=lambda loss: loss is not request)


def own_reason(loss: Loss) -> str:
    """Why a statement is unchecked, unless the verdict says so or names share the reason and a notice gives it."""
    item, audit = loss
    if item.fate is not Fate.UNCHECKED or may_be_kept(item):
        return ""
    is_shared = any(each.family is Family.NAME and each.reason == item.reason for each in audit.items)
    return "" if is_shared else item.reason or ""


def lost_structure(audits: Sequence[Audit]) -> list[Loss]:
    """Images, to-dos and the like. One of each sort comes before the second of any."""
    seen: Counter[str] = Counter()

    def turn(loss: Loss) -> int:
        seen[sort := structure_sort(loss.item)] += 1
        return seen[sort]

    return sorted(_losses(audits, is_structure), key=turn)


def structure_sort(item: Item) -> str:
    """What sort of structure an item is. A reader names the sort before a colon; for the rest, the kind tells."""
    named = None if item.kind is Kind.ERROR else _SORT.match(item.text)
    return named[0] if named else _SORTS_BY_KIND.get(item.kind, item.kind.capitalize())


def shown_text(item: Item) -> str:
    """A statement as a list shows it: a sentence in quotation marks, and structure after its sort."""
    if is_words(item):
        return quoted(item.text)
    sort = structure_sort(item)
    return item.text if item.text.startswith(sort) else f"{sort}: {item.text}"


def lost_names(audits: Sequence[Audit]) -> list[Loss]:
    """The names that nothing holds, and then those that could not be checked."""
    losses = _losses(audits, lambda item: item.family is Family.NAME and item.fate in (Fate.NOWHERE, Fate.UNCHECKED))
    return sorted(losses, key=lambda loss: (is_settled(loss.item), loss.item.fate is Fate.UNCHECKED))


def listings(audit: Audit, fate: Fate) -> dict[str, list[Item]]:
    """Every item of a fate, by the heading that it stands under. Candidates are listed apart."""
    found = {f"Every item {FATE_WORDS[fate]}": [item for item in audit.having(fate) if item.is_known]}
    if candidates := [item for item in audit.having(fate) if not item.is_known]:
        found[f"Unjudged passages, {FATE_WORDS[fate]}"] = candidates
    return found


def extent(shown: int, whole: int) -> str:
    """How much of a list is shown."""
    return f"{shown:,} of {whole:,}" if shown < whole else f"{whole:,}"


def _losses(audits: Sequence[Audit], wanted: Callable[[Item], bool]) -> list[Loss]:
    """Most important first, in each audit's own order. What is in doubt, held or settled comes last."""
    each_audit = [
        [Loss(item, audit) for item in audit.items if item.is_known and item.fate is not Fate.KEPT and wanted(item)]
        for audit in reversed(audits)
    ]
    merged = heapq.merge(*each_audit, key=lambda loss: (loss.item.kind is not Kind.RULE, -loss.item.weight))
    return sorted(merged, key=lambda loss: _doubts(loss.item))


def _doubts(item: Item) -> tuple[bool, bool, bool]:
    return is_settled(item), item.fate in (Fate.GIT, Fate.NOTES), may_be_kept(item)


def is_settled(item: Item) -> bool:
    """Whether an item was taken back, or labelled harmless."""
    return bool(item.superseded_by or (item.label and item.label.harmless))
