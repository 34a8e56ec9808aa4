"""The one judge of whether a summary, a note or a file still says what a statement said."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from compactaudit.model import CHOICE_KINDS, Kind, Survival
from compactaudit.names.matching import Reach
from compactaudit.statements import cues
from compactaudit.statements.matching.details import (
    changed_sense,
    is_only_reported,
    lost_verdict,
    missing_literals,
    missing_names,
)
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.statements.matching.passages import Passage, Passages
from compactaudit.statements.matching.quotes import quotes_of, with_spelling_of, words_of
from compactaudit.statements.matching.revocation import is_revoked
from compactaudit.statements.scoring import models
from compactaudit.text.haystack import Haystack, Match, around
from compactaudit.text.markdown import Shape
from compactaudit.text.masking import clean

_LIKELY_LOST = 0.3
"""About one point in five is lost. From this chance on, losses and survivors are told about equally well."""
_SURELY_LOST = 0.6
"""A summary that quotes a bare "yes" tends to say what came of it, in words of its own."""
LEAST_SHARE = 0.5
"""Of a statement's terms, by weight. No text with fewer holds it, or may."""
_LEAST_IN_A_FILE = 0.7
_MUCH_ALIKE = 0.6
_COPIED_PAIRS = 0.5
_WHOLE = 0.95
_ON_TOPIC = 0.3
_CLOSEST_LENGTH = 300
_MOST_MISSING = 4
_LONG_QUOTE = 8
_LEAST_TOLD = {Reach.EXACT: 3.0, Reach.NEAR: 2.2, Reach.NOTES: 0.8, Reach.PROSE: 1.5}
"""How much weight a statement needs before finding its words in such a place is no coincidence."""
_EXACT_KINDS = (Kind.ERROR, Kind.PASTE)
_STRICT_KINDS = (Kind.RULE, Kind.FACT)
# A line of code, up to any comment on it. A line with backticks is prose about code.
_CODE = re.compile(
    r"(?![ \t]*+(?://|#|/?\*|-|>|\||\d+\. ))(?=[^\n`]*+$)(?=.*(?:[{}]|:=| =+ |\w\([^)\n]|\);|\"[:,]|\treturn ))"
    r"(?:(?! //| # ).)*+"
)
_EMPHASIS = re.compile(r"\*|(?<!\w)_|_(?!\w)")
_POINTS_BACK = re.compile(r"(?i)\b(?:it|that|this|those|these|them|one|both|option|approach)\b")
_PREPARED: WeakKeyDictionary[Haystack, Passages] = WeakKeyDictionary()


class Comparison(NamedTuple):
    """How a statement came through."""

    survival: Survival
    closest: str | None = None
    """The passage that is most like it, masked and on one line. There is none unless it is on the same topic."""
    missing: tuple[str, ...] = ()
    """What went missing, when it is weakened."""
    certainty: float = 1.0
    """From 0 to 1, how sure a loss is. A free rewording can look like one."""


@dataclass(frozen=True)
class Sentence:
    """A statement in its speaker's words."""

    text: str
    kind: Kind
    answers: str | None = None
    """The proposal, question or call that it replies to."""
    is_pending: bool = False
    """It is work that had not been done, so a text that calls it done does not keep it."""
    is_typed: bool = False
    """The user typed it, so it is judged as strictly as a rule."""

    @cached_property
    def canonical(self) -> str:
        """The words without case or punctuation. Ids are made from it."""
        return " ".join(words_of(f"{self.text} {self.answers or ''}")) or self.text

    @cached_property
    def is_bare(self) -> bool:
        """Whether it is a reply such as "yes" or "2", which means nothing without what it answers."""
        n_terms = len([term for term in meanings_of(self.text) if not term.isdigit()])
        return bool(self.answers) and (n_terms < 2 or (n_terms < 3 and _POINTS_BACK.search(self.text) is not None))

    @property
    def is_strict(self) -> bool:
        """Whether only a passage that says all of it keeps it."""
        return (self.is_typed or self.is_pending or self.kind in _STRICT_KINDS) and not self.is_bare

    @cached_property
    def gist(self) -> str:
        """What a rewording must keep. A bare reply says what it answers, and a rule may lose its reason."""
        if self.is_bare:
            return f"{self.text} {self.answers}"
        without_reason = cues.REASON.sub("", self.text) if self.kind is Kind.RULE else self.text
        return without_reason if len(meanings_of(without_reason)) > 1 else self.text

    @cached_property
    def terms(self) -> list[str]:
        """The terms of its gist, in order."""
        return meanings_of(self.gist)

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each of those tells."""
        return weighted(self.terms)

    def find(self, haystack: Haystack, reach: Reach) -> Match | None:
        """Where a file, note or commit message quotes the statement, or says all of it in other words."""
        is_telling = sum(self.weights.values()) >= _LEAST_TOLD[reach] and len(self.weights) > 1
        is_plain_rule = self.kind is Kind.RULE and len(self.weights) > (reach < Reach.NOTES) and " " in self.text
        is_quotable = not self.is_bare and (is_telling or is_plain_rule or len(self.text.split()) >= _LONG_QUOTE)
        if self.kind in _EXACT_KINDS:
            return next(quotes_of(self.text, haystack), None) if len(words_of(self.text)) > 2 else None
        if is_quotable and any(quotes_of(self.text, haystack)) and (quote := _standing_quote(self, _whole(haystack))):
            return quote
        passage = _restatement(self, _prose_of(haystack), reach) if is_telling else None
        return Match(passage.start, passage.start + len(passage.text), exact=False) if passage else None

    def may_be_in(self, haystack: Haystack) -> bool:
        """Whether a document has so many of a statement's words together that it may say the same in its own."""
        if self.is_strict or self.kind in _EXACT_KINDS or sum(self.weights.values()) < _LEAST_TOLD[Reach.NEAR]:
            return False
        return _prose_of(haystack).nearby(self.weights, LEAST_SHARE) >= LEAST_SHARE


@lru_cache(maxsize=16)
def _whole(haystack: Haystack) -> Passages:
    return Passages(haystack.text)


def _prose_of(haystack: Haystack) -> Passages:
    if haystack not in _PREPARED:
        _PREPARED[haystack] = Passages("\n".join(map(_without_code, haystack.text.split("\n"))))
    return _PREPARED[haystack]


@lru_cache(maxsize=1 << 14)
def _without_code(line: str) -> str:
    code = _CODE.match(line)
    return " " * code.end() + line[code.end() :] if code else line


def compare(sentence: Sentence, passages: Passages) -> Comparison:
    """Whether a summary quotes a statement, rewords it, weakens it or drops it."""
    quote = _standing_quote(sentence, passages)
    is_quoted = quote and not (sentence.is_bare and len(meanings_of(sentence.text)) < 2)
    close = [] if is_quoted and not sentence.is_pending else passages.closest(sentence.weights, _ON_TOPIC / 2)
    if sentence.is_pending and (done := _calls_it_done(sentence, close, passages)):
        return Comparison(Survival.WEAKENED, _shown(done), ("that it is not done",))
    if quote and is_quoted:
        return Comparison(Survival.VERBATIM, passages.haystack.excerpt(quote).lstrip("-• "))
    if sentence.kind in _EXACT_KINDS:
        # The program, place or level that comes with an error may go.
        message = max(sentence.text.split(": "), key=len)
        if len(message.split()) > 2 and (quote := next(quotes_of(message, passages.haystack), None)):
            return Comparison(Survival.REWORDED, passages.haystack.excerpt(quote))
    elif keeping := _keeping(sentence, close, passages, _SURELY_LOST if quote else _LIKELY_LOST):
        return Comparison(Survival.VERBATIM if quote else Survival.REWORDED, _shown(keeping))
    if close and close[0].coverage >= _ON_TOPIC / (1 + bool(cues.HEDGE.search(close[0].text.lower()))):
        gaps = ["the exact text"] if sentence.kind in _EXACT_KINDS else _gaps(sentence, close[0], passages)
        missing = tuple(dict.fromkeys(gaps or _absent_words(sentence, close[0])))[:_MOST_MISSING]
        return Comparison(Survival.WEAKENED, _shown(close[0]), missing, 1 - close[0].coverage / (3 if gaps else 1.2))
    return Comparison(Survival.DROPPED)


def _keeping(sentence: Sentence, close: list[Passage], passages: Passages, lost_from: float) -> Passage | None:
    """The passage of a summary that keeps a statement in other words."""
    if copy := next((each for each in close[:2] if _is_near_quote(sentence, each, passages)), None):
        return copy
    if sentence.is_strict:
        return next((each for each in close if _says_all(sentence, each, passages, LEAST_SHARE)), None)
    if not close or models().lost.chance(passages.overlap(sentence.terms, sentence.weights)) >= lost_from:
        return None
    if sentence.kind in CHOICE_KINDS and close[0].coverage >= _MUCH_ALIKE and not sentence.is_bare:
        # A summary keeps a choice's words more often than its verdict.
        said = sentence.gist.lower()
        close = [each for each in close if each.coverage >= _ON_TOPIC and not lost_verdict(said, each.text.lower())]
        close = [] if missing_literals(sentence.gist, passages.haystack) else close
    return next((each for each in close if not is_revoked(sentence.text, passages, each.first, each.last)), None)


def _is_near_quote(sentence: Sentence, passage: Passage, passages: Passages) -> bool:
    """Whether a passage quotes a statement with its typos corrected."""
    corrected = None if sentence.is_bare else with_spelling_of(passage.text, sentence.text)
    if not corrected or missing_literals(sentence.text, Haystack(passage.text)):
        return False
    return _standing_quote(replace(sentence, text=corrected), passages) is not None


def _standing_quote(sentence: Sentence, passages: Passages) -> Match | None:
    for quote in quotes_of(sentence.text, passages.haystack):
        numbers = passages.number_at(quote.start), passages.number_at(quote.end - 1)
        if not (passages.cuts and is_revoked(sentence.text, passages, *numbers)):
            return quote
    return None


def _gaps(sentence: Sentence, passage: Passage, passages: Passages) -> list[str]:
    heading = passages.cuts[passage.first].heading
    found = Haystack(f"{heading}\n{passage.text}")
    gaps = [*missing_literals(sentence.gist, found), *missing_names(sentence.gist, found)]
    texts = [_EMPHASIS.sub("", text.lower()) for text in (sentence.gist, passage.text, heading)]
    if not sentence.is_bare:
        gaps += changed_sense(*texts)
    if sentence.kind is Kind.RULE and is_only_reported(*texts):
        gaps.append("that it is a standing rule")
    if is_revoked(sentence.text, passages, passage.first, passage.last):
        gaps.append("that it still holds")
    return gaps


def _says_all(sentence: Sentence, passage: Passage, passages: Passages, least: float) -> bool:
    if passage.coverage < least:
        return False
    # Words may go missing where others take their place, but not from a copy: "use tabs" is not "use spaces".
    own, its = (set(pairwise(["", *words_of(text), ""])) for text in (sentence.gist, passage.text))
    is_copy = len(own & its) >= _COPIED_PAIRS * len(its)
    return (passage.coverage > _WHOLE or not is_copy) and not _gaps(sentence, passage, passages)


def _restatement(sentence: Sentence, passages: Passages, reach: Reach) -> Passage | None:
    """A project's files are full of the same words, so there one passage must say it all, whatever its kind."""
    is_noted_rule = reach is Reach.NOTES and sentence.kind in _STRICT_KINDS and not sentence.is_bare
    told = _LEAST_TOLD[reach if is_noted_rule else min(reach, Reach.NEAR)]
    least = max(LEAST_SHARE if is_noted_rule else _LEAST_IN_A_FILE, told / sum(sentence.weights.values()))
    close = passages.closest(sentence.weights, least) if least <= 1 else []
    if not is_noted_rule:
        pairs = set(pairwise(sentence.terms))
        close = [each for each in close if each.coverage > _WHOLE or pairs & set(pairwise(meanings_of(each.text)))]
    return next((each for each in close if _says_all(sentence, each, passages, least)), None)


def _calls_it_done(sentence: Sentence, close: list[Passage], passages: Passages) -> Passage | None:
    """The passage that reports open work as finished, unless another says that it is still to do."""
    done = None
    for passage in (each for each in close if each.coverage >= LEAST_SHARE and each.first == each.last):
        cut = passages.cuts[passage.first]
        words = f"{cut.heading if cut.shape is Shape.ENTRY else ''} {cut.text}".lower()
        if any(cue not in sentence.text.lower() for cue in cues.DONE.findall(words)):
            done = done or (None if cues.PENDING.search(cut.text.lower()) else passage)
        elif cues.PENDING.search(words):
            return None
    return done


def _absent_words(sentence: Sentence, passage: Passage) -> list[str]:
    """The two most telling words that a passage lacks."""
    found = set(meanings_of(passage.text))
    absent = [word for word in dict.fromkeys(words_of(sentence.gist)) if not found.issuperset(meanings_of(word))]
    absent.sort(key=lambda word: -sum(weighted(meanings_of(word)).values()))
    return [f"“{word[:40]}”" for word in absent[:2]] or ["how its parts stand together"]


def _shown(passage: Passage) -> str:
    return around(clean(passage.text), 0, _CLOSEST_LENGTH)
