"""Finds in the transcript what was said for a lost item: the words, any reason, and what was turned down.

Everything here is cut from a message. Nothing is paraphrased.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from compactaudit.agents.sessions import blocks_by_line
from compactaudit.conversation.types import Block, Channel
from compactaudit.model import CHOICE_KINDS, Family, Item, Kind, Label, Session, Speaker
from compactaudit.names.matching import Name, Reach
from compactaudit.rescue.clauses import alternatives_in, is_refusal, reason_in, reason_opening, sentences_of
from compactaudit.rescue.quotes import Quote, holds, wording, words_of
from compactaudit.rescue.selection import Loss, is_withdrawn
from compactaudit.statements.matching.terms import terms_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.plain import one_line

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
        sentences = sentences_of(paragraph.strip())[:200]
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
        context = [
            ("In answer to", self._proposal(item, message)),
            ("Said next", message.quote(sequel) if sequel else None),
            ("The user's next message", self._reply(message, words, others)),
        ]
        refusals = list(self._refusals(item, others)) if item.family is Family.NAME else []
        said = message.quote(words)
        reasons = [said._replace(text=reason_in(said.text) or reason_opening(sequel))]
        reasons += [each._replace(text=reason_in(each.text)) for each in refusals]
        return Testimony(
            said=said,
            reason=next((each for each in reasons if each.text), None),
            rejected=tuple(dict.fromkeys([*self._rejected(item, message, words, paragraph, beside), *refusals])),
            context=tuple((relation, quote) for relation, quote in context if quote and quote not in reasons),
        )

    def _source(self, item: Item) -> tuple[_Message, str] | None:
        own = [each for each in self._messages if each.line in item.lines]
        own.sort(key=lambda each: each.block.speaker is not item.speaker)
        if item.speaker is Speaker.SUMMARY and item.family is Family.STATEMENT:
            # A summary may have quoted the user, whose own line is the better receipt.
            earlier = [each for each in self._talk if each.line < min(item.lines, default=0)]
            own[:0] = [each for each in earlier if each.block.speaker is Speaker.USER]
        wordings = (
            [item.quote, *item.spellings, item.text] if item.family is Family.NAME else [item.text, f"{item.text}…"]
        )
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

    def _reply(self, message: _Message, words: str, others: Sequence[Item]) -> Quote | None:
        """What the user said next, if it answers a question or shares a word with these words of the assistant."""
        index = bisect_right(self._talk, message.line, key=lambda each: each.line)
        reply = self._talk[index] if index < len(self._talk) and message in self._talk[index - 1 : index] else None
        if not reply or (message.block.speaker, reply.block.speaker) != (Speaker.ASSISTANT, Speaker.USER):
            return None
        withdrawn = [each for each in others if reply.line in each.lines and is_withdrawn(each)]
        opening = _opening(sentences_of(reply.text.strip().partition("\n")[0]), withdrawn)
        related = message.text.endswith("?") or set(terms_of(words)) & set(terms_of(opening))
        return reply.quote(opening) if opening and related else None

    def _refusals(self, name: Item, statements: Sequence[Item]) -> Iterator[Quote]:
        """The statements that turn something down and have this name in them."""
        wanted = Name.parse(name.text, name.kind)
        for each in statements:
            against = _turns_down(each) and not is_withdrawn(each) and wanted.find(Haystack(each.text), Reach.PROSE)
            if against and (found := self._source(each)):
                yield found[0].quote(found[1])

    def _rejected(
        self, item: Item, message: _Message, words: str, paragraph: str, beside: Sequence[Item]
    ) -> Iterator[Quote]:
        if item.kind is Kind.REJECTED or (item.label is Label.DELIBERATION and _turns_down(item)):
            yield message.quote(words)
            return
        yield from map(message.quote, alternatives_in(words))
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


def _turns_down(item: Item) -> bool:
    return item.kind is Kind.REJECTED or (item.kind in CHOICE_KINDS and is_refusal(item.text))


def _opening(sentences: Sequence[str], stops: Sequence[Item]) -> str:
    """The first sentences, up to any that belongs to one of these statements."""
    taken = []
    for sentence in sentences[:3]:
        if any(holds(sentence, stop.text) or holds(stop.text, sentence) for stop in stops):
            break
        taken.append(sentence)
    return one_line(" ".join(taken), _CONTEXT_LENGTH)
