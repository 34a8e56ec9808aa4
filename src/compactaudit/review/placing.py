"""Finds stored words in a conversation again. A fork or a copy may have them on another line."""

from functools import cache

from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Basis, Kind, Speaker
from compactaudit.review.types import Passage
from compactaudit.review.wording import Quotable
from compactaudit.statements.finding import Statement
from compactaudit.statements.finding.earlier import whole_dialogue


class Placer:
    """The messages up to one compaction, whose prose is masked."""

    def __init__(self, sides: BeforeAfter) -> None:
        self._dialogue, _ = whole_dialogue(sides)
        self._quotable = cache(Quotable)

    def line_of(self, passage: Passage) -> int:
        """The line that has a passage now, or else the stored one."""
        message = self._message(passage)
        return passage.line if message is None else self._dialogue.messages[message].line

    def statement(self, passage: Passage, kind: Kind) -> Statement | None:
        """A passage as a statement, with what it answers and the user's reply. `None` if no message has it."""
        message = self._message(passage)
        if message is None:
            return None
        block, cuts = self._dialogue.messages[message], self._dialogue.cuts(message)
        is_typed = block.speaker is Speaker.USER
        is_answer = is_typed and bool(block.question or (cuts and passage.text.startswith(cuts[0].text)))
        return Statement(
            kind=kind,
            text=passage.text,
            speaker=block.speaker,
            lines=(block.line,),
            weight=1.0,
            answers=self._dialogue.answers(message) if is_answer else None,
            reply=self._dialogue.reply(message, None),
            basis=Basis.RECORD if is_typed else Basis.CANDIDATE,
        )

    def _message(self, passage: Passage) -> int | None:
        """The message on the passage's own line if that has it, else the last of its speaker's that does."""
        messages = self._dialogue.messages
        own = [number for number, block in enumerate(messages) if block.speaker is passage.speaker]
        own.sort(key=lambda number: (messages[number].line != passage.line, -number))
        return next((number for number in own if self._quotable(messages[number].text).holds(passage.text)), None)
