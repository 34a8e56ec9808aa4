"""What the statement finder returns."""

from typing import NamedTuple

from compactaudit.model import Basis, Kind, Reply, Speaker
from compactaudit.statements.matching import Sentence


class Statement(NamedTuple):
    """Something said that may still matter, in the speaker's exact words."""

    kind: Kind
    text: str
    speaker: Speaker
    lines: tuple[int, ...]
    weight: float
    """From 0 to 1, how much a reader would want to see it if it were lost."""
    answers: str | None = None
    """The proposal, question or call that it replies to."""
    superseded_by: int | None = None
    """The line where the user may have called it off."""
    reply: Reply | None = None
    """The words on that line, or else the user's next message."""
    basis: Basis = Basis.RECORD
    is_pending: bool = False
    """It is work that had surely not been done by the compaction."""
    line: int | None = None
    """The first of the lines on which this speaker said it, if others said it too."""

    @property
    def sentence(self) -> Sentence:
        """What a summary or a file is asked for."""
        is_typed = self.speaker is Speaker.USER
        return Sentence(self.text, self.kind, self.answers, is_pending=self.is_pending, is_typed=is_typed)
