"""The one judge of whether a text still says what a statement said."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from compactaudit.model import CHOICE_KINDS, Kind, Survival
from compactaudit.statements import cues
from compactaudit.statements.matching.details import FORCES, missing_literals
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.statements.matching.passages import Passage, Passages
from compactaudit.statements.matching.quotes import quotes_of, with_spelling_of, words_of
from compactaudit.statements.matching.revocation import is_revoked
from compactaudit.statements.matching.rewording import missing_in, says_all
from compactaudit.statements.matching.wording import Wording
from compactaudit.statements.scoring import models
from compactaudit.text.haystack import Match, around
from compactaudit.text.markdown import Shape
from compactaudit.text.masking import clean

_LIKELY_LOST = 0.3
"""About one point in five is lost. From this chance on, losses and survivors are told about equally well."""
_SURELY_LOST = 0.6
"""A summary that quotes a bare "yes" tends to say what came of it, in words of its own."""
LEAST_SHARE = 0.5
"""Of a statement's terms, by weight. No text with fewer holds it, or may."""
_MUCH_ALIKE = 0.6
_LIKELY_KEPT = 0.4
_MOST_JUDGED = 3
_ON_TOPIC = 0.3
_CLOSEST_LENGTH = 300
_MOST_MISSING = 4


class Comparison(NamedTuple):
    """How a statement came through."""

    survival: Survival
    closest: str | None = None
    """The passage that is most like it, masked and on one line. There is none unless it is on the same topic."""
    missing: tuple[str, ...] = ()
    """What went missing, when it is weakened."""
    certainty: float = 1.0
    """From 0 to 1, how sure a loss is. A free rewording can look like one."""


@lru_cache(maxsize=256)
def compare(sentence: Wording, passages: Passages) -> Comparison:
    """Whether a summary quotes a statement, rewords it, weakens it or drops it.

    The next compaction asks again, to learn what this summary carried.
    """
    quote = standing_quote(sentence, passages)
    is_quoted = quote and not (sentence.is_bare and len(meanings_of(sentence.text)) < 2)
    close = [] if is_quoted and not sentence.is_pending else passages.closest(sentence.weights, _ON_TOPIC / 2)
    if sentence.is_pending and (done := _calls_it_done(sentence, close, passages)):
        return Comparison(Survival.WEAKENED, _shown(done), ("that it is not done",))
    if quote and is_quoted:
        return Comparison(Survival.VERBATIM, passages.haystack.excerpt(quote).lstrip("-• "))
    if sentence.is_exact:
        # The program, place or level that comes with an error may go.
        message = max(sentence.text.split(": "), key=len)
        if len(message.split()) > 2 and (quote := next(quotes_of(message, passages.haystack), None)):
            return Comparison(Survival.REWORDED, passages.haystack.excerpt(quote))
    elif keeping := _keeping(sentence, close, passages, _SURELY_LOST if quote else _LIKELY_LOST):
        return Comparison(Survival.VERBATIM if quote else Survival.REWORDED, _shown(keeping))
    if close and close[0].coverage >= _ON_TOPIC / (1 + bool(cues.HEDGE.search(close[0].text.lower()))):
        gaps = ["the exact text"] if sentence.is_exact else _gaps(sentence, close[0], passages)
        missing = tuple(dict.fromkeys(gaps or _absent_words(sentence, close[0])))[:_MOST_MISSING]
        return Comparison(Survival.WEAKENED, _shown(close[0]), missing, 1 - close[0].coverage / (3 if gaps else 1.2))
    return Comparison(Survival.DROPPED)


def _keeping(sentence: Wording, close: list[Passage], passages: Passages, lost_from: float) -> Passage | None:
    """The passage of a summary that keeps a statement in other words."""
    for each in close[:2] if not sentence.is_bare else ():
        # A summary corrects the typos in what it quotes.
        corrected = with_spelling_of(each.text, cues.INTERJECTIONS.sub("", sentence.text))
        if (
            corrected
            and standing_quote(replace(sentence, text=corrected), passages)
            and not missing_in(sentence, each, passages)
        ):
            return each
    if sentence.is_strict:
        close = [each for each in close[:_MOST_JUDGED] if each.coverage >= LEAST_SHARE]
        return next((each for each in close if says_all(sentence, each, passages, _LIKELY_KEPT)), None)
    if not close or models().lost.chance(passages.overlap(sentence.terms, sentence.weights)) >= lost_from:
        return None
    if sentence.kind in CHOICE_KINDS and close[0].coverage >= _MUCH_ALIKE and not sentence.is_bare:
        # A summary keeps a choice's words more often than its verdict.
        close = [each for each in close if each.coverage >= _ON_TOPIC and _has_verdict(sentence, each)]
        close = [] if missing_literals(sentence.gist, passages.haystack) else close
    return next((each for each in close if not is_revoked(sentence.text, passages, each.first, each.last)), None)


def standing_quote(sentence: Wording, passages: Passages) -> Match | None:
    """The first place that quotes a statement and does not revoke it."""
    for quote in quotes_of(sentence.text, passages.haystack):
        numbers = passages.number_at(quote.start), passages.number_at(quote.end - 1)
        if not (passages.cuts and is_revoked(sentence.text, passages, *numbers)):
            return quote
    return None


def _gaps(sentence: Wording, passage: Passage, passages: Passages) -> list[str]:
    """What a person would look for first in a passage that does not keep a statement."""
    lost = sentence.stance.forces - passage.stance.forces
    return [
        *missing_in(sentence, passage, passages),
        *(force for force in FORCES if force in lost and not sentence.is_bare),
    ]


def _has_verdict(sentence: Wording, passage: Passage) -> bool:
    said, found = sentence.stance, passage.stance
    is_refusal_lost = sentence.kind is Kind.REJECTED and said.refused and not found.refused
    return not (
        is_refusal_lost or said.agreement(found) < 0 or said.is_swapped(found) or found.is_hedged > said.is_hedged
    )


def _calls_it_done(sentence: Wording, close: list[Passage], passages: Passages) -> Passage | None:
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


def _absent_words(sentence: Wording, passage: Passage) -> list[str]:
    """The two most telling words that a passage lacks."""
    # In lower case, "sessionStart" is one term and not two.
    found = set(meanings_of(f"{passage.text} {passage.text.lower()}"))
    absent = [word for word in dict.fromkeys(words_of(sentence.gist)) if not found.issuperset(meanings_of(word))]
    absent.sort(key=lambda word: -sum(weighted(meanings_of(word)).values()))
    return [f"“{word[:40]}”" for word in absent[:2]] or ["how its parts stand together"]


def _shown(passage: Passage) -> str:
    return around(clean(passage.text), 0, _CLOSEST_LENGTH)
