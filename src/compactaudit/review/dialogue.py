"""Finds stored words in a conversation again. A fork or a copy may have them on another line."""

from functools import cache

from compactaudit.conversation.types import BeforeAfter, Channel
from compactaudit.model import Kind, Reply, Speaker
from compactaudit.review.packet import spoken
from compactaudit.review.types import Passage
from compactaudit.review.wording import Quotable
from compactaudit.statements.finding import Statement
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_REPLY_LENGTH = 240


class Dialogue:
    """The messages before one compaction."""

    def __init__(self, sides: BeforeAfter) -> None:
        prose = [block for block in sides.before if block.channel in (Channel.PROSE, Channel.CHOICE)]
        self._prose = [*prose, *sides.earlier]
        self._quotable = cache(lambda text: Quotable(clean(text)))
        self._spoken = spoken(sides.before)

    def find(self, passage: Passage) -> Passage | None:
        """The passage on its own line if that has it, else on the first of its speaker's that does."""
        own = [block for block in self._prose if block.speaker is passage.speaker]
        own.sort(key=lambda block: block.line != passage.line)
        holding = (block for block in own if self._quotable(block.text).holds(passage.text))
        return next((passage._replace(line=block.line) for block in holding), None)

    def statement(self, passage: Passage, kind: Kind) -> Statement:
        """A passage as a statement. An answer in the question tool comes with its question."""
        asked = next((block.question for block in self._spoken if block.line == passage.line), None)
        return Statement(
            kind=kind,
            text=passage.text,
            speaker=passage.speaker,
            lines=(passage.line,),
            weight=1.0,
            answers=one_line(asked, _REPLY_LENGTH) if asked else None,
        )

    def reply_to(self, passage: Passage) -> Reply | None:
        """The opening of what the user said next, after words of the assistant's."""
        if passage.speaker is not Speaker.ASSISTANT:
            return None
        later = (block for block in self._spoken if block.speaker is Speaker.USER and block.line > passage.line)
        return next((Reply(block.line, one_line(block.text, _REPLY_LENGTH)) for block in later), None)
