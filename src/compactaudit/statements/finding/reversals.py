"""Marks the statements that a later one reverses. A mark hides a statement, so it needs explicit words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.features import Described
from compactaudit.statements.finding.types import Message, Statement
from compactaudit.statements.matching.paraphrases import plain
from compactaudit.statements.matching.stance import Stance, read_stance
from compactaudit.statements.matching.terms import terms_of

_CHANGE_OF_MIND = re.compile(
    r"\b(?:actually|scratch that|changed my mind|change of plans?|on second thoughts?|on reflection|after all"
    r"|never ?mind|(?:forget|ignore|disregard) (?:what i said|that|my earlier|the rule)(?: earlier| before)?(?: about)?"
    r"|i take (?:that|it) back|i was wrong|switch(?:ing)?(?: back)?(?= to| from)|go back to|instead(?! of))\b"
)
_PERMISSION = re.compile(
    r"\b(?:you (?:can|may)(?: now)?|feel free to|go ahead and|its (?:now )?(?:fine|ok|okay) (?:now )?to"
    r"|(?:is|are) (?:fine|ok|okay|allowed) now|no longer applies)\b"
)
_WITHDRAWAL = re.compile(r"\b(?:forget|ignore|disregard) (?:what i said|my earlier|the rule)|no longer applies")
_EXCEPTION = re.compile(r"\b(?:once|this time|this one|except|only|if|unless|when|after(?! all)|still|but|yet)\b")
_PICKING = re.compile(r"\b(?:use|using|go with|going with|go back to|switch(?:ing)? to|make it|call it|stick with) ")
_LOOK_BACK = 100
_REVERSAL_WEIGHT = 0.7


class _Position:
    """What a sentence is for and against, worked out only when it is asked."""

    def __init__(self, text: str) -> None:
        self.text = _PERMISSION.sub("", _CHANGE_OF_MIND.sub("", plain(text).replace("it's", "its")))
        picking = _PICKING.search(plain(text))
        self.picked = terms_of(plain(text)[picking.end() :]) if picking else []
        self.terms = set(terms_of(self.text))

    @cached_property
    def stance(self) -> Stance:
        return read_stance(self.text)


def mark_reversed(
    statements: list[Statement], messages: Sequence[Message], sentences: Sequence[Described]
) -> list[Statement]:
    """The statements with `superseded_by` filled in, then any reversing sentence that was not among them."""
    marked, added, positions = list(statements), [], {}
    before = 0
    for sentence, words in _turning_points(sentences):
        block, text = messages[sentence.message].block, sentence.unit.text
        while before < len(marked) and marked[before].lines[0] < block.line:
            before += 1
        stated = any(text in each.text for each in marked[before : before + _LOOK_BACK] if each.lines[0] == block.line)
        if not stated and not sentence.by_user:
            continue
        later, reverses = _Position(text), False
        for index in range(max(before - _LOOK_BACK, 0), before):
            earlier = marked[index]
            if earlier.superseded_by or (earlier.speaker is not Speaker.ASSISTANT and not sentence.by_user):
                continue
            if index not in positions:
                positions[index] = _Position(f"{earlier.text} {earlier.answers or ''}".strip())
            just_said = messages[max(sentence.message - 2, 0)].block.line <= earlier.lines[0]
            if _reverses(later, words, positions[index], earlier.kind, just_said):
                marked[index], reverses = earlier._replace(superseded_by=block.line), True
        if reverses and not stated:
            added.append(Statement(Kind.DECISION, text, block.speaker, (block.line,), _REVERSAL_WEIGHT))
    return marked + added


def _turning_points(sentences: Sequence[Described]) -> Iterator[tuple[Described, str]]:
    """The sentences that may reverse something, each with its words after those of a short opener before it."""
    opener = ""
    for sentence in sentences:
        if sentence.by_user or not sentence.features.isdisjoint(("@rethink", "@instead", "@refuse")):
            own = " ".join(sentence.tokens)
            words = f"{opener if not sentence.unit.opens_line else ''} {own}"
            rejects = sentence.plain and sentence.plain.kind is Kind.REJECTED
            if own[-1] != "?" and (rejects or _CHANGE_OF_MIND.search(words) or _PERMISSION.search(words)):
                yield sentence, words
            opener = own if len(sentence.tokens) < 8 else ""


def _mostly_in(terms: Iterable[str], others: set[str]) -> bool:
    own = set(terms)
    return bool(own) and len(own & others) * 4 >= len(own) * 3


def _reverses(later: _Position, words: str, earlier: _Position, kind: Kind, just_said: bool) -> bool:
    changed_mind = bool(_CHANGE_OF_MIND.search(words))
    if _EXCEPTION.search(words):
        return False
    if changed_mind and later.picked and earlier.picked and _replaces(later, earlier, just_said):
        return True
    if later.terms.isdisjoint(earlier.terms):
        return False
    if _WITHDRAWAL.search(words) and _mostly_in(terms_of(later.text.partition(",")[0]), earlier.terms):
        return True
    allowed, wanted = later.terms - later.stance.refused, earlier.stance.affirmed - earlier.stance.refused
    if (changed_mind or _PERMISSION.search(words)) and any(
        _mostly_in(ban.terms, allowed) for ban in earlier.stance.bans
    ):
        return True
    picked = wanted.intersection(earlier.picked[:1])
    return (changed_mind or kind is Kind.DECISION) and any(
        _mostly_in(wanted, set(ban.terms)) or (picked and picked.issubset(ban.terms[:2])) for ban in later.stance.bans
    )


def _replaces(later: _Position, earlier: _Position, just_said: bool) -> bool:
    """Whether both pick something for the same purpose, and it is not the same thing."""
    if earlier.picked[0] in later.stance.affirmed or later.picked[0] in earlier.stance.affirmed:
        return False
    if later.stance.refused.intersection(later.picked[:1]) or earlier.stance.refused.intersection(earlier.picked[:1]):
        return False
    purpose = set(later.picked[1:]) - later.stance.refused
    return _mostly_in(purpose, earlier.terms) if purpose else just_said and len(earlier.picked) < 4
