"""Which lost items get a note, and in what order."""

from collections.abc import Iterable
from typing import NamedTuple

from compactaudit.labelling import Judgement, read_judgement
from compactaudit.model import LABELLABLE, Audit, Basis, Family, Fate, Item, Kind, Label
from compactaudit.review.types import Passage, Point, Review, Status
from compactaudit.review.wording import overlap


class Loss(NamedTuple):
    """An item, with the audit that it was lost in."""

    item: Item
    audit: Audit
    review: Review | None
    withdrawn: list[str]
    """The words that a review or a person ruled out, at this compaction or a later one."""

    @property
    def is_confirmed(self) -> bool:
        """Whether a person or a review has said that it matters."""
        return self.item.label is not None or self.item.basis is Basis.REVIEW

    @property
    def is_rule(self) -> bool:
        """Whether it is something that the user asked for. Their label decides, else its kind."""
        return self.item.label is Label.INSTRUCTION if self.item.label else self.item.kind is Kind.RULE

    @property
    def point(self) -> Point | None:
        """The review's standing point in these words."""
        standing = self.review.having(Status.STANDS) if self.review else []
        return next((point for point in standing if point.quotes[0].text == self.item.text), None)

    @property
    def further_quotes(self) -> tuple[Passage, ...]:
        """The other places where the review says that the point is made."""
        return self.point.quotes[1:] if self.point else ()

    def is_withdrawn(self, text: str) -> bool:
        """Whether some words are among those ruled out."""
        return any(overlap(text, each) for each in self.withdrawn)


def losses(audits: Iterable[Audit]) -> list[Loss]:
    """What the user labelled as mattering, then the other lost statements that stand, most important first.

    An item that several compactions list is judged by the last one that labels it, or else by the last.
    """
    latest: dict[str, Loss] = {}
    for audit in sorted(audits, key=lambda audit: audit.compaction.number):
        own, *later = _judgements_from(audit)
        withdrawn = [text for judgement in (own, *later) for text in judgement.withdrawn]
        for item in audit.items:
            if item.label or item.id not in latest or not latest[item.id].item.label:
                latest[item.id] = Loss(item, audit, own.review if audit.reviewed else None, withdrawn)
    return sorted(filter(_stands, latest.values()), key=lambda loss: (not loss.item.label, not loss.is_rule))


def for_notes(audits: Iterable[Audit], unlabelled: bool) -> list[Loss]:
    """The losses that get a note. Without a label, only those that neither git nor the notes held."""
    return [
        loss
        for loss in losses(audits)
        if loss.item.label or (loss.item.fate in LABELLABLE and (loss.is_confirmed or unlabelled))
    ]


def _judgements_from(audit: Audit) -> list[Judgement]:
    later = [each for each in audit.session.compactions if each.number > audit.compaction.number]
    return [read_judgement(compaction.key) for compaction in (audit.compaction, *later)]


def _stands(loss: Loss) -> bool:
    item = loss.item
    if item.label:
        return not item.label.harmless
    if item.family is Family.NAME or item.kind in (Kind.ERROR, Kind.PASTE) or item.fate is Fate.KEPT:
        return False
    return not (item.superseded_by or item.is_minor or loss.is_withdrawn(item.text))
