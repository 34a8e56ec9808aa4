"""What a review is made of. Every word in it is the transcript's; the model supplies only the choices."""

from enum import StrEnum
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.model import Kind, Speaker

POINT_KINDS = (Kind.RULE, Kind.FACT, Kind.DECISION, Kind.REJECTED, Kind.FINDING, Kind.OPEN)


class ReviewError(CompactAuditError):
    """A review cannot be had, believed, read or saved."""


class Status(StrEnum):
    """Whether a point still held when the conversation was compacted."""

    STANDS = "stands"
    OVERRULED = "overruled"


class Coverage(StrEnum):
    """How much of a point the summary and the preserved messages give, as the model judged it."""

    KEPT = "kept"
    WEAKENED = "weakened"
    DROPPED = "dropped"


class Passage(NamedTuple):
    """Words cut from one message, masked."""

    line: int
    speaker: Speaker
    text: str


class Point(NamedTuple):
    """Something that a colleague taking over would need to know."""

    quotes: tuple[Passage, ...]
    """At least one, the clearest first."""
    kind: Kind
    status: Status
    survival: Coverage
    worth: int
    """2 if losing it would cost real work, 1 if it is worth a line in a handover note, else 0."""

    @property
    def is_loss(self) -> bool:
        """Whether it stands and the summary does not give it."""
        return self.status is Status.STANDS and self.survival is not Coverage.KEPT


class Review(NamedTuple):
    """The checked points of one compaction."""

    points: tuple[Point, ...]
    n_unchecked: int = 0
    """Points that may have been losses, and were left out because they could not be checked."""

    def having(self, status: Status) -> list[Point]:
        """The points with this status."""
        return [point for point in self.points if point.status is status]
