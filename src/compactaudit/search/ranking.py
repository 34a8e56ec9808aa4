"""Orders messages by how well they answer a query: a quick score picks candidates, and a linear model sorts them."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.search.features import Conversation, Features, conversation_of, measure
from compactaudit.search.index import Index, Stored
from compactaudit.search.query import Query

WEIGHTS = Features(
    bm25=3.65, terms_found=1.87, passage=0.58, topic=1.78, answered=3.01, negates=0.83, gives_cause=1.21, puts_off=0.51
)
"""Fitted by `python -m evaluation.search_fitting`."""
N_CANDIDATES = 150

_PHRASE_BONUS = 3.0
"""For the query's terms side by side. Questions seldom match so and cannot fit it, but a remembered phrase does."""
_RELATED_SHARE = 0.4
_HALVING_TERMS = 600
"""A text of this many terms has half the quick score of a short one."""


class Candidate(NamedTuple):
    """A message that may be a hit."""

    stored: Stored
    features: Features


def rank(index: Index, query: Query) -> list[Stored]:
    """The messages that may answer a query, the best first. Of equals, the later one comes first."""

    def merit(candidate: Candidate) -> tuple[float, str, int, str]:
        stored, features = candidate
        score = sum(weight * value for weight, value in zip(WEIGHTS, features, strict=True))
        if " " in query.phrase and f" {query.phrase} " in f" {stored.terms} ":
            score += _PHRASE_BONUS
        return score, stored.message.time or "", stored.message.line, stored.message.text

    return [candidate.stored for candidate in sorted(candidates(index, query), key=merit, reverse=True)]


def candidates(index: Index, query: Query) -> Iterator[Candidate]:
    """The likeliest messages, measured."""
    conversations: dict[int, Conversation] = {}
    for text in _likeliest(query):
        stored = index.last_said(text)
        file = stored.place.file
        if file not in conversations:
            conversations[file] = conversation_of(index.texts_of(file), query)
        yield Candidate(stored, measure(query, stored, conversations[file]))


def _likeliest(query: Query) -> list[int]:
    weights = dict.fromkeys(query.found, 0.0)
    for term in query.terms:
        for text in weights.keys() & term.texts.keys():
            weights[text] += term.weight
        for text in weights.keys() & term.related:
            weights[text] += _RELATED_SHARE * term.related_weight
    scores = ((weights[text] / (1 + n_terms / _HALVING_TERMS), text) for text, n_terms in query.found.items())
    return [text for _, text in heapq.nlargest(N_CANDIDATES, scores)]
