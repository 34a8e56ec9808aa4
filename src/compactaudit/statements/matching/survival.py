"""Decides what a summary made of a statement."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from math import exp, inf
from typing import NamedTuple

from compactaudit.model import Kind, Survival
from compactaudit.statements.matching import cues
from compactaudit.statements.matching.candidates import Candidate, all_candidates, candidates
from compactaudit.statements.matching.gaps import all_gaps, choice_gaps, restates_rule
from compactaudit.statements.matching.likelihood import features, log_odds
from compactaudit.statements.matching.passages import Passages
from compactaudit.statements.matching.quotes import find_quote
from compactaudit.statements.matching.sentence import Sentence
from compactaudit.statements.matching.wording import Wording
from compactaudit.text.haystack import Match, around
from compactaudit.text.masking import clean

_ON_TOPIC = 0.45
_AS_CLOSE = 0.75
_LEAST_OF_A_RULE = 0.2
_CLOSEST_LENGTH = 300
_LONGEST_TITLE = 5
_MOST_MISSING = 4
_SHORTEST_PASTE = 1500
_ELISION = re.compile(r"(?:\.\.\.|…)[\"”\])]|\[(?:\.\.\.|…|truncated|pasted)", re.IGNORECASE)
_OPTION = re.compile(r"\b(?:option|approach) \**([1-9a-e])\b")
_PARTLY_KEPT = 0.7
_QUOTED_REPLY_ODDS = 1.5
"""A summary that lists a bare reply tends to say what came of it, in words of its own."""


class Comparison(NamedTuple):
    """How a statement came through."""

    survival: Survival
    closest: str | None = None
    """The passage that is most like it, masked and on one line."""
    missing: tuple[str, ...] = ()
    """What went missing, when it is weakened."""
    certainty: float = 1.0
    """From 0 to 1, how sure a loss is. A free rewording can look like one."""


def compare(sentence: Sentence, passages: Passages) -> Comparison:
    """Whether a text quotes a statement, rewords it, weakens it or drops it."""
    quote = find_quote(sentence.quotable, passages.haystack)
    if sentence.is_bare:
        return _compare_reply(sentence, passages, quote)
    if quote and sentence.kind is Kind.PASTE and not _is_whole_paste(quote, passages):
        return _quoting(Survival.WEAKENED, quote, passages, "the rest of the pasted text")
    if quote:
        return _quoting(Survival.VERBATIM, quote, passages)
    if sentence.kind is Kind.ERROR and (message := find_quote(sentence.message, passages.haystack)):
        return _quoting(Survival.REWORDED, message, passages)
    if sentence.kind in (Kind.ERROR, Kind.PASTE):
        lost = _lost(sentence, candidates(sentence.wording, passages, 2, 1), ["the exact text"])
        return lost._replace(certainty=_PARTLY_KEPT) if lost.survival is Survival.WEAKENED else lost
    if sentence.kind is Kind.RULE:
        return _compare_rule(sentence, passages)
    own = _compare_choice(sentence, passages)
    if own.survival.lost and sentence.kind is Kind.DECISION:
        return _compare_pick(sentence, passages) or own
    return own


def _compare_pick(sentence: Sentence, passages: Passages) -> Comparison | None:
    """A decision for "option 2" is kept by a summary that goes on with that option and says something of what it is."""
    if len(picks := set(_OPTION.findall(sentence.text.lower()))) != 1:
        return None
    said = Wording(f"option {min(picks)} {sentence.answers or sentence.text}")
    for candidate in candidates(said, passages, 1, 6):
        found = candidate.wording
        is_that_option = set(_OPTION.findall(found.text.lower())) == picks and (said.telling & found.telling) - picks
        if is_that_option and not found.refuses and not cues.UNSETTLED.search(found.plain):
            return _passage(Survival.REWORDED, candidate)
    option = sentence.answers and _compare_choice(Sentence(sentence.answers, Kind.DECISION), passages)
    return option if option and not option.survival.lost else None


def _compare_rule(sentence: Sentence, passages: Passages) -> Comparison:
    """A rule is kept only by a passage that has all of it."""
    said, read = sentence.wording, []
    for candidate in all_candidates(said, passages):
        if candidate.passage.coverage >= _LEAST_OF_A_RULE and restates_rule(said, candidate.wording):
            return _passage(Survival.REWORDED, candidate)
        read.append(candidate)
    read.sort(key=lambda each: -each.passage.coverage / (1 + len(each.passage.text) / 1000))
    return _lost(sentence, read)


def _compare_choice(sentence: Sentence, passages: Passages, prior: float = 0.0) -> Comparison:
    """Any other statement is kept if the model says so, unless its own words come back with a part gone."""
    said = sentence.wording
    close = candidates(said, passages, 1, 3)
    odds = prior + log_odds(features(said, sentence.kind, passages, close)) if close else -inf
    if odds < 0:
        return _lost(sentence, close)._replace(certainty=1 / (1 + exp(odds)))
    check = partial(choice_gaps, is_rejection=sentence.kind is Kind.REJECTED)
    if (close[0].passage.coverage >= _ON_TOPIC or _is_a_caution(close[0].wording)) and (
        gaps := check(said, close[0].wording)
    ):
        for other in all_candidates(said, passages):
            if other.passage.coverage >= _AS_CLOSE * close[0].passage.coverage and not check(said, other.wording):
                return _passage(Survival.REWORDED, other)
        return _passage(Survival.WEAKENED, close[0], gaps)._replace(certainty=_PARTLY_KEPT)
    return _passage(Survival.REWORDED, close[0])


def _compare_reply(sentence: Sentence, passages: Passages, quote: Match | None) -> Comparison:
    """A quoted "yes" keeps nothing unless the proposal is kept too."""
    proposal = _compare_choice(sentence, passages, _QUOTED_REPLY_ODDS if quote else 0.0)
    if quote and not proposal.survival.lost:
        return proposal._replace(survival=Survival.VERBATIM)
    if quote and proposal.survival is Survival.DROPPED and passages.haystack.text[quote.start - 1] in '"“':
        return _quoting(Survival.WEAKENED, quote, passages, "the proposal that it answers")
    return proposal


def _is_whole_paste(quote: Match, passages: Passages) -> bool:
    """Whether the opening words go on as a kept message does, and do not stand in a summary's list."""
    text = passages.haystack.text
    lead = text[text.rfind("\n", 0, quote.start) + 1 : quote.start]
    body = text[quote.start : quote.start + _SHORTEST_PASTE]
    is_listed = re.search(r'^\s+(?:[-*]|\d+\.) |^[-*] .*["“]', lead)
    return len(body) > _SHORTEST_PASTE * 0.9 and not is_listed and not _ELISION.search(body)


def _lost(sentence: Sentence, close: Sequence[Candidate], missing: Sequence[str] = ()) -> Comparison:
    """Weakened if a passage is on the statement's topic, and otherwise dropped."""
    said = sentence.wording
    for candidate in close:
        found = candidate.wording
        if found.text.rstrip("*").endswith(":") and len(found.text.split()) <= _LONGEST_TITLE:
            continue
        shared = sum(weight for term, weight in found.weights.items() if term in said.weights and not term.isdigit())
        is_all_about_it = shared >= 1 and (2 * shared >= sum(found.weights.values()) or _is_a_caution(found))
        is_on_topic = candidate.passage.coverage >= _ON_TOPIC or is_all_about_it
        if is_on_topic and (gaps := missing or all_gaps(said, found, sentence.kind is Kind.RULE)):
            return _passage(Survival.WEAKENED, candidate, gaps)
    return _passage(Survival.DROPPED, close[0]) if close else Comparison(Survival.DROPPED)


def _is_a_caution(found: Wording) -> bool:
    return len(found.weights) < 8 and bool(cues.HEDGE.search(found.plain))


def _passage(survival: Survival, candidate: Candidate, missing: Iterable[str] = ()) -> Comparison:
    closest = around(clean(candidate.passage.text).lstrip("-• "), 0, _CLOSEST_LENGTH)
    return Comparison(survival, closest, tuple(dict.fromkeys(missing))[:_MOST_MISSING])


def _quoting(survival: Survival, quote: Match, passages: Passages, *missing: str) -> Comparison:
    return Comparison(survival, passages.haystack.excerpt(quote).lstrip("-• "), missing)
