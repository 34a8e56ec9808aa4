"""Puts a review's standing points in the place of the statements that the detector found."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Basis, Family, Fate, Item, KeptBy, Kind, Survival
from compactaudit.review.packet import spoken
from compactaudit.review.placing import Placer
from compactaudit.review.types import Coverage, Point, Review, Status
from compactaudit.review.wording import overlap
from compactaudit.statements.finding import Statement
from compactaudit.statements.matching import Sentence

_WEIGHT_OF_WORTH = {2: 1.0}
_LEAST_WEIGHT = 0.7


def with_review(review: Review, found: Iterable[Draft], sides: BeforeAfter, after: After) -> Iterator[Draft]:
    """The names, the review's standing points, and the statements that are not a reviewer's to judge."""
    quotes = [quote.text for point in review.points for quote in point.quotes]
    remit = _Remit(sides, after)
    for draft in found:
        item = draft.item
        if item.family is Family.NAME or not (remit.covers(draft) or any(overlap(item.text, each) for each in quotes)):
            yield draft
    placer = Placer(sides)
    # The reviewer was shown no attachment, and one may hold what the summary lacks.
    attached = After(sides._replace(summary="", preserved=()))
    # Of two points in the same words the later one counts, and that must be the loss.
    for point in sorted(review.having(Status.STANDS), key=lambda point: point.is_loss):
        yield _draft(point, sides, placer, after, attached)


def as_lost(item: Item, survival: Survival) -> Item:
    """An item that is still to be looked up, whatever the detector said of it."""
    missing = item.missing if survival is Survival.WEAKENED else ()
    return replace(item, survival=survival, fate=Fate.UNCHECKED, kept_by=None, evidence=(), missing=missing)


class _Remit:
    """What a review decides: the prose in its packet, and not what the transcript records as structure."""

    def __init__(self, sides: BeforeAfter, after: After) -> None:
        self._in_packet = {block.line for block in spoken(sides.before)}
        self._recorded = {after.recorded(each).item.id for each in sides.recorded}

    def covers(self, draft: Draft) -> bool:
        item, wanted = draft
        is_pending = item.basis is Basis.RECORD and isinstance(wanted, Sentence) and wanted.is_pending
        if is_pending or item.kind is Kind.PASTE or item.id in self._recorded:
            return False
        return item.kind is Kind.ERROR or not self._in_packet.isdisjoint(item.lines)


def _keeper(line: int, sides: BeforeAfter) -> KeptBy | None:
    """What a reviewer can have meant by "kept". It cannot mean a summary that it was not shown."""
    preserved = {block.line for block in spoken(sides.preserved)}
    if line not in preserved and sides.summary.strip():
        return KeptBy.SUMMARY
    return KeptBy.PRESERVED if preserved else None


def _draft(point: Point, sides: BeforeAfter, placer: Placer, after: After, attached: After) -> Draft:
    first, *others = point.quotes
    as_stored = Statement(point.kind, first.text, first.speaker, (first.line,), weight=1.0)
    statement = placer.statement(first, point.kind) or as_stored
    item, wanted = after.statement(statement)
    # The reviewer read the summary, in whichever language.
    item = replace(item, may_be_kept=False, reason=None)
    if point.survival is Coverage.KEPT:
        if item.survival.lost and (kept_by := _keeper(statement.lines[0], sides)):
            item = replace(item, survival=Survival.REWORDED, fate=Fate.KEPT, kept_by=kept_by, missing=())
    elif (held := attached.statement(statement).item).fate is Fate.KEPT:
        item = held
    else:
        item = as_lost(item, Survival(point.survival))
    item = replace(
        item,
        lines=tuple(dict.fromkeys([*statement.lines, *map(placer.line_of, others)])),
        weight=_WEIGHT_OF_WORTH.get(point.worth, _LEAST_WEIGHT),
        basis=Basis.REVIEW,
    )
    return Draft(item, wanted)
