"""The pieces of the conversation that a brief shows for one item, so that none of them can be misread."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.model import Family, Item, Speaker
from compactaudit.rescue.outline import index_from, options_around, titles_above
from compactaudit.statements import cues
from compactaudit.statements.finding.dialogue import Dialogue, Said
from compactaudit.statements.matching import meanings_of
from compactaudit.text.sentences import Cut, index_at

LONG_MESSAGE = 4000
_WHOLE_MESSAGE = 600
"""Part of what someone typed is easily misread, so a message or else a paragraph up to this long is shown whole."""
_LONGEST_CLOSING = 250
_LONGEST_NOD = 20
_FEWEST_TERMS = 3
_ASKS = re.compile(r"(?i)[?？]$|^(?:explain|why|what|how)\b")
_UNDOES_THAT = re.compile(r"(?i)(?:\w+\W+){0,2}(?:undo|revert|scratch|cancel|forget) (?:that|this|it|those)\b")
_THINKS_AGAIN = re.compile(r"(?i)\W*(?:but|no|nope|wait|actually|h+m+|sorry|oops|my bad|you['’]?re right|on second)\b")
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:(?:its|this|that|these|those|same|but|so|both|which|instead)|(?:[\w']+\W+){0,3}(?:it|they|them))\b"
)


class Excerpt(NamedTuple):
    """A span of one message."""

    message: int
    start: int
    end: int


def _of(said: Said) -> Excerpt:
    return Excerpt(said.message, said.cut.start, said.cut.end)


class Excerpts:
    """Finds items in a dialogue. Words that were withdrawn are shown only as the reply to others."""

    def __init__(self, dialogue: Dialogue, is_withdrawn: Callable[[str], bool]) -> None:
        self._is_withdrawn = is_withdrawn
        self.dialogue = dialogue
        self._on_line = defaultdict(list)
        for number, block in enumerate(dialogue.messages):
            self._on_line[block.line].append(number)

    def locate(self, item: Item) -> Excerpt | None:
        """The last place where an item's words were said, if they are prose."""
        words = item.quote.strip("…") if item.family is Family.NAME else item.text
        for message in sorted((number for line in item.lines for number in self._on_line[line]), reverse=True):
            block = self.dialogue.messages[message]
            if block.speaker is item.speaker and (start := block.text.find(words)) >= 0:
                return Excerpt(message, start, start + len(words))
        return None

    def with_context(self, excerpt: Excerpt) -> set[Excerpt]:
        """An excerpt with what it leans on, the reply to it, and any words that call it off."""
        dialogue = self.dialogue
        block = dialogue.messages[excerpt.message]
        words = block.text[excerpt.start : excerpt.end]
        found = {excerpt, *filter(self._stands, self._standing_alone(excerpt))}
        for later in (dialogue.calling_off(excerpt.message, words), dialogue.last_word(excerpt.message, words)):
            found.update(self._standing_alone(_of(later)) if later else ())
        if block.speaker is Speaker.ASSISTANT:
            if correction := dialogue.correction(excerpt.message, words):
                found.update(self._standing_alone(_of(correction)))
            ends_turn = dialogue.ends_turn(excerpt.message)
            options = options_around(block.text, dialogue.cuts(excerpt.message), excerpt.start, ends_turn)
            found.update(_of(Said(excerpt.message, cut)) for cut in options)
            is_proposal = bool(options or cues.PROPOSES.search(words.lower()))
            is_put = is_proposal or ends_turn or block.call is not None
            for opening in self._replies(excerpt.message, is_proposal):
                if is_put or cues.CHANGE_OF_MIND.search(opening.cut.text.lower()):
                    found.update(self._standing_alone(_of(opening)))
        else:
            for opening in self._replies(excerpt.message, is_proposal=False):
                # What was refused is often put again and settled. A second thought need not name its subject again.
                is_settled = block.failed and dialogue.messages[opening.message].question
                if is_settled or _THINKS_AGAIN.match(opening.cut.text):
                    found.update(self._standing_alone(_of(opening)))
        return found

    def _closing(self, message: int) -> Iterator[Excerpt]:
        """What a short reply answers, with the end of that turn: "yes, both" means what those sentences named."""
        dialogue = self.dialogue
        answered = dialogue.answered(message)
        yield from map(_of, answered)
        is_bare = len(meanings_of(dialogue.cuts(message)[0].text)) < _FEWEST_TERMS
        if message and (answered or is_bare) and not (dialogue.picked(message) or dialogue.messages[message].question):
            asked, cuts = dialogue.messages[message - 1], dialogue.cuts(message - 1)
            if cuts and asked.speaker is Speaker.ASSISTANT and len(asked.text) > _LONGEST_NOD:
                start = max(asked.text.rfind("\n", 0, cuts[-1].start), cuts[-1].end - _LONGEST_CLOSING)
                yield from (_of(Said(message - 1, cut)) for cut in cuts[index_from(cuts, start) :])

    def _replies(self, message: int, is_proposal: bool) -> Iterator[Said]:
        """The first sentence of the user's next message. A question settles no proposal, so then the next one's too."""
        for _ in range(1 + is_proposal):
            following = self.dialogue.next_typed(message)
            if following is None or not (cuts := self.dialogue.cuts(following)):
                return
            yield Said(following, cuts[0])
            if not any(_ASKS.search(cut.text) for cut in cuts):
                return
            message = following

    def _stands(self, excerpt: Excerpt) -> bool:
        return not self._is_withdrawn(self.dialogue.messages[excerpt.message].text[excerpt.start : excerpt.end])

    def _standing_alone(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        """An excerpt, and as much around it as it needs."""
        dialogue, message = self.dialogue, excerpt.message
        block, cuts = dialogue.messages[message], dialogue.cuts(message)
        yield excerpt
        index = index_at(cuts, excerpt.start)
        if index < 0:
            return
        around = _typed_around(block.text, cuts, index) if block.speaker is Speaker.USER else range(0)
        if index and _POINTS_BACK.match(cuts[index].text) and not around:
            around = range(index - 1, index + 1)
        around = around or range(index, index + 1)
        yield from (_of(Said(message, cuts[number])) for number in around)
        if block.speaker is Speaker.USER and (by_number := dialogue.asked_by_number(message)):
            yield from map(_of, by_number.get(cuts[index], ()))
        elif block.speaker is Speaker.USER and around.start == 0:
            yield from self._closing(message)
            if _UNDOES_THAT.match(cuts[0].text) and (number := bisect_left(dialogue.typed, message)):
                undone = dialogue.typed[number - 1]
                yield from map(_of, dialogue.opening(undone))
        elif block.speaker is Speaker.USER and len(block.text) > LONG_MESSAGE:
            # The opening says what the rest is, which may be someone else's.
            yield _of(Said(message, cuts[0]))
        yield from (_of(Said(message, cut)) for cut in titles_above(cuts, around.start))


def _typed_around(text: str, cuts: Sequence[Cut], index: int) -> range:
    """The sentences of the whole message if it is short, else those of a short paragraph, else none."""
    if len(cuts) < _WHOLE_MESSAGE and sum(len(cut.text) for cut in cuts) <= _WHOLE_MESSAGE:
        return range(len(cuts))
    first = last = index
    while first and "\n\n" not in text[cuts[first - 1].end : cuts[first].start] and index - first < _WHOLE_MESSAGE:
        first -= 1
    while last + 1 < len(cuts) and last - index < _WHOLE_MESSAGE and _goes_on(text, cuts[last], cuts[last + 1]):
        last += 1
    return range(first, last + 1) if cuts[last].end - cuts[first].start <= _WHOLE_MESSAGE else range(0)


def _goes_on(text: str, cut: Cut, following: Cut) -> bool:
    return cut.text.endswith(":") or "\n\n" not in text[cut.end : following.start]
