"""Finds in the transcript what was said for a lost item: the words, any reason, and what was turned down.

Everything here is cut from a message. Nothing is paraphrased.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from compactaudit.model import Family, Item, Kind, Session, Speaker
from compactaudit.rescue.quotes import Quote, holds, wording, words_of
from compactaudit.rescue.selection import Loss, is_withdrawn
from compactaudit.safety import one_line
from compactaudit.transcript.blocks import blocks_by_line
from compactaudit.transcript.types import Block, Channel

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\d\.)\s+")
_REASON = re.compile(
    r"\b(?:because|due to|so that|so (?:we|it|they) (?:do|won|can)|in order to|to (?:avoid|prevent|ensure)"
    r"|otherwise (?=we|it|they|the|you)|that way|the reason (?:is|being)|reason:|rationale:"
    r"|(?<!ever )since (?=(?:we|it|they|that|this|there|you|I|one|the(?! last| start| begin))\b)"
    r"|(?:(?<=, )|(?<= [-–—] ))(?:as )?(?:it|they|that|this)(?! (?:should|must|needs?|has to|have to|is,))(?=['’ ]))"
    r".{8,}",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"(?:\b(?:instead of|rather than|as opposed to)|, not(?! (?:just|only|sure|yet|now)\b)) "
    r"(?:`[^`]*`|[^,;:()!?—`.]|\.(?=\w))+?(?=$|[,;:()!?—]|\.(?!\w)| - | (?:because|since|so|to avoid)\b)",
    re.IGNORECASE,
)
_CONTEXT_LENGTH = 320
_LOOK_BACK = 6
"""How many earlier messages may hold the proposal that a reply answers."""


class Testimony(NamedTuple):
    """What a transcript says about one lost item."""

    said: Quote
    reason: Quote | None
    rejected: tuple[Quote, ...]
    context: tuple[tuple[str, Quote], ...]
    """Neighbouring words, each with how it relates to the item."""


class _Message:
    """A block, masked when it is first needed."""

    def __init__(self, block: Block, line: int, session: str) -> None:
        self.block, self.line, self._session = block, line, session

    @cached_property
    def text(self) -> str:
        return words_of(self.block)

    def quote(self, words: str) -> Quote:
        return Quote(" ".join(words.split()), self._session, self.line, self.block.speaker, self.block.time)

    def around(self, words: str) -> tuple[str, list[str]]:
        """The line that has these words, and the sentences that follow them on it."""
        paragraph = next((line for line in self.text.split("\n") if holds(line, words)), "")
        sentences = _SENTENCE_BREAK.split(paragraph.strip())[:200]
        ends = (n for n in range(1, len(sentences)) if holds(" ".join(sentences[:n]), words))
        return paragraph, sentences[next(ends, len(sentences)) :]


class Witness:
    """One transcript, read for the sake of some of its lost items."""

    def __init__(self, session: Session, lost: Sequence[Loss]) -> None:
        wanted = {line for loss in lost for line in loss.item.lines}
        self._messages = [
            _Message(block, line, session.id)
            for line, blocks in blocks_by_line(session.path)
            for block in blocks
            if block.channel in (Channel.PROSE, Channel.CHOICE) or line in wanted
        ]
        self._talk = [
            each
            for each in self._messages
            if each.block.channel in (Channel.PROSE, Channel.CHOICE) and each.block.speaker is not Speaker.SUMMARY
        ]

    def testify(self, loss: Loss) -> Testimony | None:
        """What was said for an item, or `None` if its words are not on its lines."""
        item = loss.item
        found = self._source(item)
        if not found:
            return None
        message, words = found
        paragraph, following = message.around(words)
        others = [each for each in loss.audit.items if each.family is Family.STATEMENT and each.id != item.id]
        beside = [each for each in others if message.line in each.lines and not holds(words, each.text)]
        sequel = _opening(following, beside)
        reason = _REASON.search(words) or _REASON.match(sequel)
        context = [
            ("In answer to", self._proposal(item, message)),
            ("Said next", message.quote(sequel) if sequel and not (reason and reason[0] == sequel) else None),
            ("The user's next message", self._reply(message, others)),
        ]
        return Testimony(
            said=message.quote(words),
            reason=message.quote(reason[0]) if reason else None,
            rejected=tuple(dict.fromkeys(self._rejected(item, message, words, paragraph, beside))),
            context=tuple((relation, quote) for relation, quote in context if quote),
        )

    def _source(self, item: Item) -> tuple[_Message, str] | None:
        own = [each for each in self._messages if each.line in item.lines]
        own.sort(key=lambda each: each.block.speaker is not item.speaker)
        if item.speaker is Speaker.SUMMARY and item.family is Family.STATEMENT:
            # A summary may have quoted the user, whose own line is the better receipt.
            earlier = [each for each in self._talk if each.line < min(item.lines, default=0)]
            own[:0] = [each for each in earlier if each.block.speaker is Speaker.USER]
        wordings = [item.quote, *item.spellings, item.text] if item.family is Family.NAME else [item.text, item.quote]
        return next(
            ((each, words) for words in wordings if wording(words) for each in own if holds(each.text, words)), None
        )

    def _before(self, message: _Message) -> list[_Message]:
        end = bisect_right(self._talk, message.line, key=lambda each: each.line)
        return self._talk[max(end - _LOOK_BACK - 1, 0) : end][::-1]

    def _proposal(self, item: Item, message: _Message) -> Quote | None:
        asked = item.answers or ""
        spoken = (each for each in self._before(message) if each.block.speaker is not message.block.speaker)
        return next((each.quote(asked) for each in spoken if asked and holds(each.text, asked)), None)

    def _reply(self, message: _Message, others: Sequence[Item]) -> Quote | None:
        """How the user answered the assistant, when that was the very next thing said."""
        index = bisect_right(self._talk, message.line, key=lambda each: each.line)
        reply = self._talk[index] if index < len(self._talk) and message in self._talk[index - 1 : index] else None
        if not reply or (message.block.speaker, reply.block.speaker) != (Speaker.ASSISTANT, Speaker.USER):
            return None
        withdrawn = [each for each in others if reply.line in each.lines and is_withdrawn(each)]
        opening = _opening(_SENTENCE_BREAK.split(reply.text.strip().partition("\n")[0]), withdrawn)
        return reply.quote(opening) if opening else None

    def _rejected(
        self, item: Item, message: _Message, words: str, paragraph: str, beside: Sequence[Item]
    ) -> Iterator[Quote]:
        if item.kind is Kind.REJECTED:
            yield message.quote(words)
            return
        for match in _ALTERNATIVE.finditer(words):
            yield message.quote(match[0].lstrip(", "))
        for other in beside if item.kind is Kind.DECISION else ():
            if other.kind is Kind.REJECTED and not is_withdrawn(other) and holds(paragraph, other.text):
                yield message.quote(other.text)
        if message.block.channel is Channel.CHOICE:
            yield from self._not_picked(message)

    def _not_picked(self, answer: _Message) -> Iterator[Quote]:
        """The other options that the question tool offered. They follow their question as a list."""
        for asking in self._before(answer):
            _, found, rest = asking.text.partition(f"{answer.block.question}\n- ")
            if found and asking.block.call:
                options = re.split(r"\n(?!- )", rest)[0].split("\n- ")
                picked = answer.block.text
                yield from (asking.quote(each) for each in options if not holds(picked, each.partition(": ")[0]))
                return


def _opening(sentences: Sequence[str], stops: Sequence[Item]) -> str:
    """The first sentences, up to any that belongs to one of these statements."""
    taken = []
    for sentence in sentences[:3]:
        if any(holds(sentence, stop.text) or holds(stop.text, sentence) for stop in stops):
            break
        taken.append(sentence)
    return one_line(" ".join(taken), _CONTEXT_LENGTH)
