"""What is measured of a message, to say how well it answers a query."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from compactaudit.model import Speaker
from compactaudit.search.index import Stored
from compactaudit.search.query import Query

_SATURATION = 1.2
"""BM25's k1. Its b is 0.5, lower than usual, because long messages hold most of what is looked for."""
_USUAL_TERMS = 60
_PASSAGE_TERMS = 40
_NEARBY = {distance: 0.6 ** (abs(distance) - 1) * (1 if distance < 0 else 0.5) for distance in range(-6, 7) if distance}
"""How much a message counts as another's context, by how many messages later it comes."""
_SESSION_SMOOTHING = 50
_NEARBY_SMOOTHING = 8
_CUE_CHARACTERS = 20_000

_CAUSE = re.compile(r"because|since |so that|'s why|due to|cause[d:]|the (?:issue|problem|reason|bug|cause)|root cause")
_NEGATION = re.compile(r"\b(?:no|not|never|instead|rather|without|cannot)\b|n't\b")
_PUTTING_OFF = re.compile(
    r"\b(?:for now|later|follow-?up|defer|out of scope|skip|pre-?existing|remaining|left|leave|intentional|revert)"
)


class Features(NamedTuple):
    """A message's measures, or the weight of each."""

    bm25: float
    """A synonym, or a word with the same start, counts once and as a commoner term."""
    terms_found: float
    """The share of the query's terms that it has, however common they are."""
    passage: float
    """The most weight that stands close together."""
    topic: float
    """How much more often than usual the terms occur in its session, and in the messages around it."""
    answered: float
    """For a user's message, the weight of the terms in the message before it."""
    negates: float
    gives_cause: float
    """The query asks why, and the message names a cause."""
    puts_off: float


class Conversation(NamedTuple):
    """The session that a message is in."""

    texts: Sequence[int]
    rates: Mapping[str, float]
    """For each term, about what share of the session's messages have it."""


def conversation_of(texts: Sequence[int], query: Query) -> Conversation:
    """A session, from its texts in order. A short one's rates stay close to those of all sessions."""
    rates = {}
    for term in query.terms:
        n_with = sum(map(term.texts.__contains__, texts))
        n_usual = _SESSION_SMOOTHING * len(term.texts) / query.n_texts
        rates[term.text] = (n_with + n_usual) / (len(texts) + _SESSION_SMOOTHING)
    return Conversation(texts, rates)


def measure(query: Query, stored: Stored, conversation: Conversation) -> Features:
    """The features of one message."""
    terms = stored.terms.split()
    counts = Counter(terms)
    weights = query.weights
    position = stored.place.position
    own = conversation.texts[position]
    answered = conversation.texts[position - 1] if position and stored.message.speaker is Speaker.USER else None
    words = stored.message.text[:_CUE_CHARACTERS].lower()
    exact = sum(weight * _saturated(counts[term], len(terms)) for term, weight in weights.items())
    related = sum(term.related_weight for term in query.terms if own in term.related) * _saturated(1, len(terms))
    return Features(
        bm25=exact + related,
        terms_found=len(weights.keys() & counts.keys()) / max(len(weights), 1),
        passage=_densest(terms, weights),
        topic=_topic(query, conversation, position),
        answered=sum(term.weight for term in query.terms if answered in term.texts),
        negates=bool(_NEGATION.search(words)),
        gives_cause=query.text.lower().startswith("why") and bool(_CAUSE.search(words)),
        puts_off=bool(_PUTTING_OFF.search(words)),
    )


def _saturated(count: int, n_terms: int) -> float:
    return count * (_SATURATION + 1) / (count + _SATURATION * (1 + n_terms / _USUAL_TERMS) / 2)


def _densest(terms: Sequence[str], weights: Mapping[str, float]) -> float:
    last_seen: dict[str, int] = {}
    best = 0.0
    for position, term in enumerate(terms):
        if term in weights:
            last_seen[term] = position
            best = max(best, sum([weights[each] for each, at in last_seen.items() if position - at < _PASSAGE_TERMS]))
    return best


def _topic(query: Query, conversation: Conversation, position: int) -> float:
    nearby = [
        (conversation.texts[position + distance], share)
        for distance, share in _NEARBY.items()
        if 0 <= position + distance < len(conversation.texts)
    ]
    n_nearby = sum(share for _, share in nearby) + _NEARBY_SMOOTHING
    score = 0.0
    for term in query.terms:
        if term.texts:
            n_with = sum(share for text, share in nearby if text in term.texts)
            rate = (n_with + _NEARBY_SMOOTHING * conversation.rates[term.text]) / n_nearby
            usual_rate = len(term.texts) / query.n_texts
            score += term.weight * math.log((1 + rate / usual_rate) / 2)
    return score
