"""Which lost items are worth getting back, and in what order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from compactaudit.audit.generations import follow
from compactaudit.model import CHOICE_KINDS, LABELLABLE, Audit, Fate, Item, Kind, Label, Speaker

_WORTH_SAYING = CHOICE_KINDS | {Kind.OPEN}


class Loss(NamedTuple):
    """An item, with the audit that it was lost in."""

    item: Item
    audit: Audit

    @property
    def is_rule(self) -> bool:
        """Whether it is something that the user asked for. Their label decides, else its kind."""
        return self.item.label is Label.INSTRUCTION if self.item.label else self.item.kind is Kind.RULE


def is_withdrawn(item: Item) -> bool:
    """Whether the user labelled an item harmless, or left it unlabelled and a later statement reversed it."""
    return item.label.harmless if item.label else item.superseded_by is not None


def losses(audits: Iterable[Audit]) -> list[Loss]:
    """What the user labelled as mattering, then the other lost rules, choices and open work, most important first.

    An item that several compactions list is judged by the last one that labels it, or else by the last.
    """
    latest: dict[str, tuple[int, Loss]] = {}
    ordered = sorted(audits, key=lambda audit: audit.compaction.number)
    faded = _faded(ordered)
    for audit in ordered:
        for rank, item in enumerate(faded.get(each, each) for each in audit.items):
            if item.label or item.id not in latest or not latest[item.id][1].item.label:
                latest[item.id] = rank, Loss(item, audit)
    wanted = [
        (rank, loss)
        for rank, loss in latest.values()
        if not is_withdrawn(loss.item)
        and (loss.item.label or (loss.item.kind in _WORTH_SAYING and loss.item.fate is not Fate.KEPT))
    ]
    wanted.sort(key=lambda each: (not each[1].item.label, not each[1].is_rule, each[0]))
    return [loss for _, loss in wanted]


def _faded(audits: Sequence[Audit]) -> dict[Item, Item]:
    """The user's choices that one summary kept and a later one lost with no audit listing it, marked as lost."""
    threads = follow(audits).threads if audits[1:] else ()
    return {
        thread.item: replace(thread.item, survival=thread.loss.survival, fate=Fate.UNCHECKED)
        for thread in threads
        if thread.loss
        and not thread.loss.item
        and thread.item.kind in CHOICE_KINDS
        and thread.item.speaker is Speaker.USER
    }


def for_notes(audits: Iterable[Audit], unlabelled: bool) -> list[Loss]:
    """The losses that get a note. Without a label, only those that neither git nor the notes held."""
    return [loss for loss in losses(audits) if loss.item.label or (unlabelled and loss.item.fate in LABELLABLE)]
