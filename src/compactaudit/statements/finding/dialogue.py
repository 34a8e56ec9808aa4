"""Who answered what: the messages of a conversation, and how each stands to its neighbours."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Reply, Speaker
from compactaudit.statements import cues
from compactaudit.statements.finding.questionnaire import paired
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.text.markdown import Shape, blanked
from compactaudit.text.pastes import pasted_spans
from compactaudit.text.plain import one_line
from compactaudit.text.sentences import Cut, sentences
from compactaudit.text.words import fold

_REPLY_OPENING = re.compile(
    r"(?i)\W*(?:y|n|ye[sp]|yeah|yup|no|nope|nah|ok|okay|sure|agreed?|both|neither|do (?:it|that)|go (?:ahead|for|with)"
    r"|(?:the )?(?:first|second|third|last|latter|former)|sounds|option|approach"
    r"|(?:never|don['’]?t|stop) do(?:ing)? (?:it|that|this))\b"
)
_PICK = re.compile(
    r"(?i)\b(?:option|approach|number|go with|do) #?([1-9b-e]|a(?! \w))\b|^\W*([1-9a-e])\W*(?:$|[,.] |(?<=[a-e]\)) )"
    r"|\bthe (first|second|third) (?:one|option|approach)"
)
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_CLOSING_SENTENCES = 4
_REPLY_LENGTH = 200
_SHORTEST_ECHO = 25
_ECHOED_MESSAGES = 4
_LONGEST_ECHOED = 20_000
_SHORT_REPLY = 80
_SAME_SUBJECT = 0.4
_SAME_WORK = 0.6
_LEAST_IN_COMMON = 0.7
_MOST_COMPARED = 50


class Said(NamedTuple):
    """One sentence of one message."""

    message: int
    cut: Cut


@lru_cache(maxsize=4096)
def _own_sentences(text: str, speaker: Speaker) -> tuple[Cut, ...]:
    own = blanked(text, pasted_spans(text)) if speaker is Speaker.USER else text
    cuts = [cut for cut in sentences(own) if cut.shape is not Shape.QUOTATION]
    return tuple([cut for cut in cuts if text.startswith(cut.text, cut.start)])


@lru_cache(maxsize=1024)
def _folded(text: str) -> bytes:
    return fold(text[:_LONGEST_ECHOED].encode())


@lru_cache(maxsize=1 << 13)
def _has(cue: re.Pattern[str], text: str) -> bool:
    return cue.search(text.lower()) is not None


def as_asked(sentences_: Iterable[Said], question: str | None = None) -> str | None:
    """A question and the sentences that go with it, on one line."""
    return one_line(" ".join([question or "", *(said.cut.text for said in sentences_)]), 2 * _REPLY_LENGTH) or None


class _Marked:
    """Some sentences, in order, indexed by term."""

    def __init__(self, sentences_: Iterable[Said]) -> None:
        self._sentences = [(said, weighted(meanings_of(said.cut.text))) for said in sentences_]
        self._index = defaultdict(list)
        for number, (_, weights) in enumerate(self._sentences):
            for term in weights:
                self._index[term].append(number)

    def taking_up(self, message: int, text: str, share: float) -> Said | None:
        """The last one after a message that has this share of the terms of the shorter of itself and a text."""
        weights = weighted(meanings_of(text))
        numbers = {number for term in weights for number in self._index.get(term, ())[-_MOST_COMPARED:]}
        for said, its_weights in (self._sentences[number] for number in sorted(numbers, reverse=True)):
            if said.message <= message:
                break
            common = sum([weight for term, weight in weights.items() if term in its_weights])
            least = max(share * min(sum(weights.values()), sum(its_weights.values())), _LEAST_IN_COMMON)
            if common >= least and said.cut.text.lower() != text.lower():
                return said
        return None


class Dialogue:
    """What the user and the assistant said to each other, in order. The blocks must already be masked."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        blocks = list(blocks)
        self.messages = [block for block in blocks if block.is_spoken]
        self.typed = [number for number, block in enumerate(self.messages) if block.speaker is Speaker.USER]
        """The numbers of the user's messages."""
        self._cuts: dict[int, Sequence[Cut]] = {}
        self._refused = {block.call.id for block in blocks if block.refused and block.call}

    def cuts(self, message: int) -> Sequence[Cut]:
        """A message's own sentences: not its code, its quotations or what was pasted into it."""
        if message not in self._cuts:
            block = self.messages[message]
            cuts = _own_sentences(block.text, block.speaker)
            self._cuts[message] = cuts if block.speaker is Speaker.ASSISTANT else self._without_echoes(message, cuts)
        return self._cuts[message]

    def own_length(self, message: int) -> int:
        """The characters of those sentences."""
        return sum([len(cut.text) for cut in self.cuts(message)])

    def _without_echoes(self, message: int, cuts: Sequence[Cut]) -> Sequence[Cut]:
        """A user often pastes back what the assistant has just said, in order to remark on it."""
        if self.messages[message].question or not any(len(cut.text) >= _SHORTEST_ECHO for cut in cuts):
            return cuts
        recent = self.messages[max(message - _ECHOED_MESSAGES, 0) : message]
        said = b" ".join([_folded(block.text) for block in recent if block.speaker is Speaker.ASSISTANT])
        own, is_echo = [], False
        for cut in cuts:
            # A few words may agree by chance, unless they go on from an echo.
            is_telling = len(cut.text) >= _SHORTEST_ECHO or (is_echo and not cut.opens_line)
            if not (is_echo := is_telling and fold(cut.text.encode()) in said):
                own.append(cut)
        # Sent back with no remark, the words are an order to do just that.
        return own or cuts

    def next_typed(self, message: int) -> int | None:
        """The user's next message. A shell command of theirs is none."""
        later = (self.typed[index] for index in range(bisect_right(self.typed, message), len(self.typed)))
        return next((number for number in later if self.messages[number].command != "!"), None)

    def ends_turn(self, message: int) -> bool:
        """Whether it is the last thing said before the user speaks again, or before the end."""
        return message + 1 == len(self.messages) or self.messages[message + 1].speaker is Speaker.USER

    def is_only_offered(self, message: int) -> bool:
        """Whether it is a plan that the user refused, or the options of a question, which its answer speaks for."""
        block = self.messages[message]
        answers = self.messages[message + 1 : message + 2]
        is_question = any(answer.question and answer.question in block.text for answer in answers)
        return block.call is not None and (block.call.id in self._refused or is_question)

    def answered(self, message: int) -> list[Said]:
        """The option that a short message of the user's picks, or else the question that it replies to."""
        block, cuts = self.messages[message], self.cuts(message)
        asked = message - 1
        while asked > 0 and block.question and self.messages[asked].question:
            asked -= 1
        if asked < 0 or not cuts or self.messages[asked].speaker is Speaker.USER or block.command:
            return []
        if block.channel is Channel.CHOICE:
            return [Said(asked, cut) for cut in self.cuts(asked) if cut.text.startswith(f"{block.text}: ")][:1]
        if by_number := self.asked_by_number(message):
            return by_number.get(cuts[0], [])
        if block.question or self.picked(message):
            return self.picked(message)
        opening = cuts[0].text
        is_reply = bool(_REPLY_OPENING.match(opening))
        if not is_reply and len(meanings_of(opening)) > 2:
            return []
        closing = self.cuts(asked)[-_CLOSING_SENTENCES:]
        questions = [cut for cut in closing if cut.text.rstrip("*").endswith(("?", "？"))]
        if questions and len(meanings_of(questions[-1].text)) < 3 and (at := closing.index(questions[-1])):
            # "Sound good?" is about the sentence before it.
            return [Said(asked, cut) for cut in closing[at - 1 : at + 1]]
        return [Said(asked, cut) for cut in questions[-1:] or (closing[-1:] if is_reply else ())]

    def asked_by_number(self, message: int) -> dict[Cut, list[Said]]:
        """In a numbered reply of the user's, the question that each answer has the number of."""
        block, asked = self.messages[message], self.messages[message - 1]
        if not message or asked.speaker is not Speaker.ASSISTANT or block.question or block.command:
            return {}
        pairs = paired(asked.text, self.cuts(message - 1), block.text, self.cuts(message))
        return {answer: [Said(message - 1, cut) for cut in question] for answer, question in pairs.items()}

    def picked(self, message: int) -> list[Said]:
        """The numbered or lettered option of the message before that this one picks, if any."""
        cuts = self.cuts(message)
        if not (message and cuts and (pick := _PICK.search(cuts[0].text))):
            return []
        text, label = self.messages[message - 1].text, pick[1] or pick[2] or _ORDINALS[pick[3].lower()]
        openings = [cut for cut in self.cuts(message - 1) if cut.opens_line]
        lines = {cut: text[text.rfind("\n", 0, cut.start) + 1 : cut.end] for cut in openings}
        # One that is called "Option 2" goes before the second entry of any list.
        for pattern in (rf"(?i)\W*(?:option|approach) {label}\b", rf"(?i)\W*{label}[.):]"):
            if options := [cut for cut, line in lines.items() if re.match(pattern, line)]:
                return [Said(message - 1, options[-1])]
        return []

    def answers(self, message: int) -> str | None:
        """All that a message of the user's replies to, on one line."""
        return as_asked(self.answered(message), self.messages[message].question)

    def calling_off(self, message: int, text: str) -> Said | None:
        """The user's last later sentence that takes up the same subject with a change of mind."""
        if said := self._changes_of_mind.taking_up(message, text, _SAME_SUBJECT):
            return said
        following = self.next_typed(message)
        if following is not None and self.messages[message].speaker is Speaker.USER and (cuts := self.cuts(following)):
            # "Scratch that" names no subject, and is about the message before.
            opening = cuts[0].text
            if len(meanings_of(opening)) < 2 and cues.CHANGE_OF_MIND.search(opening.lower()):
                return Said(following, cuts[0])
        return None

    def last_word(self, message: int, text: str) -> Said | None:
        """The user's last later sentence on the same subject. It may overrule a text without saying so."""
        return self._all_typed.taking_up(message, text, _SAME_WORK)

    def correction(self, message: int, text: str) -> Said | None:
        """The assistant's last later sentence on the same subject that owns up to a mistake, or follows one."""
        return self._corrections.taking_up(message, text, _SAME_SUBJECT)

    def is_reported_done(self, message: int, text: str) -> bool:
        """Whether the assistant later says that it has done this work."""
        said = self._reports.taking_up(message, text, _SAME_WORK)
        return said is not None and not cues.PENDING.search(said.cut.text.lower())

    @cached_property
    def _changes_of_mind(self) -> "_Marked":
        return self._marked(Speaker.USER, cues.CHANGE_OF_MIND)

    @cached_property
    def _all_typed(self) -> "_Marked":
        return _Marked(Said(message, cut) for message in self.typed for cut in self.cuts(message))

    @cached_property
    def _corrections(self) -> "_Marked":
        return _Marked(
            Said(message, cut)
            for message, block in enumerate(self.messages)
            if block.speaker is Speaker.ASSISTANT and not self.is_only_offered(message)
            for before, cut in pairwise([*self.cuts(message)[:1], *self.cuts(message)])
            if _has(cues.CORRECTS, cut.text) or _has(cues.CORRECTS, before.text)
        )

    @cached_property
    def _reports(self) -> "_Marked":
        return self._marked(Speaker.ASSISTANT, cues.DONE)

    def _marked(self, speaker: Speaker, cue: re.Pattern[str]) -> "_Marked":
        return _Marked(
            Said(message, cut)
            for message, block in enumerate(self.messages)
            if block.speaker is speaker and _has(cue, block.text)
            for cut in self.cuts(message)
            if _has(cue, cut.text)
        )

    def opening(self, message: int) -> list[Said]:
        """The first sentence of a message, and the next ones until there is enough to tell what it says."""
        opening: list[Said] = []
        for cut in self.cuts(message):
            if opening and sum(len(said.cut.text) for said in opening) + len(cut.text) / 2 > _SHORT_REPLY:
                break
            opening.append(Said(message, cut))
        return opening

    def reply(self, message: int, calling_off: Said | None) -> Reply | None:
        """The words that call a statement off, or else the opening of the user's next message."""
        following = self.next_typed(message)
        words = [calling_off] if calling_off else self.opening(following) if following is not None else []
        if not words:
            return None
        text = one_line(" ".join(said.cut.text for said in words), _REPLY_LENGTH)
        return Reply(self.messages[words[0].message].line, text)
