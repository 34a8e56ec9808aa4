"""Quotes what was said around a lost item: its words, any reason, and what was turned down. Nothing is paraphrased."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from compactaudit.agents.sessions import blocks_by_line
from compactaudit.conversation.types import Block, Channel
from compactaudit.model import CHOICE_KINDS, Family, Item, Kind, Session, Speaker
from compactaudit.rescue.losses import Loss
from compactaudit.rescue.quotes import Quote, words_of
from compactaudit.review.packet import spoken
from compactaudit.review.types import Passage, Status
from compactaudit.review.wording import Quotable, overlap
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.sentences import sentences
from compactaudit.text.terms import terms_of

REASON = re.compile(
    r"(?i)\b(?:because|due to|so that|in order to|to (?:avoid|prevent)|otherwise|that way|the reason|why:"
    r"|(?<=[\w,] )since (?=(?:we|it|they|that|this|there|you|I)\b))"
)
_ALTERNATIVE = re.compile(r"(?i)\b(?:instead of|rather than) (?:`[^`]*`|[^,;:()!?—`.]|\.(?=\w))+")
_REPLY_LENGTH = 320
_LEAST_SHARE = 0.3
"""How many of a proposal's terms a point must have to be on the same subject."""


class Exchange(NamedTuple):
    """What a transcript says about one lost item."""

    said: Quote
    context: list[tuple[str, Quote]]
    """Neighbouring words, each with how it relates to the item."""
    reasons: list[Quote]
    alternatives: list[Quote]


class Exchanges:
    """A session's messages, read once for some of its lost items."""

    def __init__(self, session: Session, lost: Sequence[Loss]) -> None:
        self._session = session.id
        wanted = {line for loss in lost for line in loss.item.lines}
        self._blocks = [
            block._replace(line=line)
            for line, blocks in blocks_by_line(session.path)
            for block in blocks
            if block.is_spoken or line in wanted
        ]
        self._messages = spoken(self._blocks)
        self._turns = [list(turn) for _, turn in groupby(self._messages, key=lambda block: block.speaker)]

    def around(self, loss: Loss) -> Exchange | None:
        """The exchange in which an item was said, or `None` if its words are not on its lines."""
        item = loss.item
        found = self._source(item)
        if found is None:
            return None
        block, said = found
        neighbours = self._neighbours(block)
        following = self._following(block, said)
        also = [quote for passage in loss.further_quotes if (quote := self._find(passage))]
        if following and any(overlap(following.text, quote.text) for quote in also):
            following = None
        own = [said, *(quote for quote in (following, *also) if quote and not loss.is_withdrawn(quote.text))]
        reply = self._reply(block, neighbours, is_settled=loss.point is not None)
        context = [
            ("In answer to", self._first_with(item.answers or "", neighbours[::-1])),
            *(("Also said" if quote in also else "Said next", quote) for quote in own[1:]),
            ("The user's next message", reply),
        ]
        # Words of the assistant's that no review confirmed may have lost to the very option that they argue against.
        contested = set(terms_of(reply.text)) if reply and not loss.point else set()
        alternatives = [each for each in _alternatives(said) if contested.isdisjoint(terms_of(each.text))]
        if loss.point and item.kind is Kind.REJECTED:
            alternatives = alternatives or [said]
        alternatives += [*self._not_picked(block, neighbours), *self._turned_down(loss, neighbours)]
        return Exchange(
            said=said,
            context=[(relation, quote) for relation, quote in context if quote],
            reasons=[reason for quote in own if (reason := _reason(quote, said))][:1],
            alternatives=list(dict.fromkeys(alternatives)),
        )

    def _quote(self, block: Block, words: str) -> Quote:
        return Quote(" ".join(words.split()), self._session, block.line, block.speaker, block.time)

    def _first_with(self, words: str, blocks: Sequence[Block]) -> Quote | None:
        holding = (block for block in blocks if words and Quotable(words_of(block)).holds(words))
        return next((self._quote(block, words) for block in holding), None)

    def _find(self, passage: Passage) -> Quote | None:
        return self._first_with(passage.text, [block for block in self._messages if block.line == passage.line])

    def _source(self, item: Item) -> tuple[Block, Quote] | None:
        blocks = [block for block in self._blocks if block.line in item.lines]
        blocks.sort(key=lambda block: block.speaker is not item.speaker)
        is_name = item.family is Family.NAME
        for words in [item.quote, *item.spellings, item.text] if is_name else [item.text, f"{item.text}…"]:
            for block in blocks:
                if quote := self._first_with(words, [block]):
                    return block, quote
        return None

    def _neighbours(self, block: Block) -> list[Block]:
        """The turn that a message is in, with the other party's turns on each side of it."""
        number = bisect_right(self._turns, block.line, key=lambda turn: turn[0].line) - 1
        turns = self._turns[max(number - 1, 0) : number + 2] if block.is_spoken else []
        return [each for turn in turns for each in turn]

    def _following(self, block: Block, said: Quote) -> Quote | None:
        """The next sentence of the same paragraph, which often gives a reason without saying "because"."""
        message = Quotable(words_of(block))
        place = message.find(said.text)
        if place is None or not block.is_spoken:
            return None
        cut = next((cut for cut in sentences(message.text) if cut.start >= place.stop), None)
        return self._quote(block, cut.text) if cut and not cut.opens_line else None

    def _reply(self, block: Block, neighbours: Sequence[Block], is_settled: bool) -> Quote | None:
        """What the user said next. For words known to stand, it is quoted only if it answers that very message."""
        if block.speaker is not Speaker.ASSISTANT or block.channel is Channel.CHOICE:
            return None
        later = [each for each in neighbours if each.line > block.line]
        if is_settled:
            # What is given to a command, such as a session's new name, answers nothing.
            later = [each for each in later[:1] if not each.command]
        reply = next((each for each in later if each.speaker is Speaker.USER), None)
        return self._quote(reply, one_line(clean(reply.text), _REPLY_LENGTH)) if reply else None

    def _not_picked(self, answer: Block, neighbours: Sequence[Block]) -> Iterator[Quote]:
        """The other options that the question tool offered. They follow their question as a list."""
        for asking in reversed(neighbours) if answer.channel is Channel.CHOICE else ():
            _, found, rest = words_of(asking).partition(f"{answer.question}\n- ")
            if found and asking.line < answer.line:
                for option in re.split(r"\n(?!- )", rest)[0].split("\n- "):
                    if not Quotable(answer.text).holds(option.partition(": ")[0]):
                        yield self._quote(asking, option)
                return

    def _turned_down(self, loss: Loss, neighbours: Sequence[Block]) -> Iterator[Quote]:
        """The proposals on the same subject, in the same exchange, that the review calls overruled."""
        if not (loss.point and loss.review and loss.item.kind in CHOICE_KINDS):
            return
        terms = {term for quote in loss.point.quotes for term in terms_of(quote.text)}
        lines = {block.line for block in neighbours if block.line <= loss.item.lines[0]}
        for point in loss.review.having(Status.OVERRULED):
            passage = point.quotes[0]
            theirs = set(terms_of(passage.text))
            is_related = len(terms & theirs) >= max(2, _LEAST_SHARE * len(theirs))
            is_proposal = point.kind is Kind.DECISION and loss.is_withdrawn(passage.text)
            if passage.line in lines and is_related and is_proposal and (quote := self._find(passage)):
                yield quote


def _reason(quote: Quote, said: Quote) -> Quote | None:
    """The reason in an item's own words, or a neighbouring sentence that gives one and is on the same subject."""
    marker = REASON.search(quote.text)
    if marker is None:
        return None
    if quote is said:
        return said._replace(text=said.text[marker.start() :])
    return quote if marker.start() == 0 or set(terms_of(quote.text)) & set(terms_of(said.text)) else None


def _alternatives(said: Quote) -> Iterator[Quote]:
    """Each phrase such as "rather than Postgres"."""
    for phrase in _ALTERNATIVE.findall(said.text):
        yield said._replace(text=REASON.split(phrase)[0].strip())
