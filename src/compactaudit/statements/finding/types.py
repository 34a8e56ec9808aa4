"""What the statement finder works on, and what it returns."""

from enum import StrEnum
from typing import NamedTuple

from compactaudit.conversation.types import Block
from compactaudit.model import Kind, Speaker

MAX_LENGTH = 590
"""The most characters in a statement's text."""


class Statement(NamedTuple):
    """Something said that may still matter, in the speaker's exact words."""

    kind: Kind
    text: str
    speaker: Speaker
    lines: tuple[int, ...]
    weight: float
    """From 0 to 1, how much a reader would want to see it if it were lost."""
    answers: str | None = None
    """The proposal or question that a short reply answers."""
    superseded_by: int | None = None
    """The line of a later statement that reverses this one."""


class Shape(StrEnum):
    """The Markdown element that a sentence stands in."""

    PARAGRAPH = "paragraph"
    BULLET = "bullet"
    NUMBERED = "numbered"
    HEADING = "heading"
    ROW = "row"


class Unit(NamedTuple):
    """A sentence, heading or table row, with its place in the message."""

    text: str
    start: int
    """Its offset in the block's text."""
    shape: Shape
    opens_line: bool
    heading: str
    """The heading above it."""
    lead: str
    """The line that introduces the list that it is in."""
    marker: str
    """Its list number or letter."""

    @property
    def list_title(self) -> str:
        """The words over the list that it opens an entry of. Empty for any other unit."""
        is_entry = self.opens_line and self.shape in (Shape.BULLET, Shape.NUMBERED)
        return (self.lead or self.heading) if is_entry else ""


class Message(NamedTuple):
    """A block of prose, cut into units."""

    block: Block
    units: list[Unit]
