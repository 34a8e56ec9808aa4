"""The passages of a text that may restate a statement."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from compactaudit.statements.matching.passages import Passage, Passages
from compactaudit.statements.matching.terms import light_terms, terms_of
from compactaudit.statements.matching.wording import Wording

_ENTRY_BREAK = re.compile(r"\n(?!\s*[a-z])|(?<=[a-z]{2})[.;] ")
_RIVAL = 0.6
"""A passage is worth reading when it covers this much of what the best one covers."""
_wording = lru_cache(maxsize=512)(Wording)
"""The same passage is often close to several statements."""


class Candidate(NamedTuple):
    """A passage, ready to be read closely."""

    passage: Passage
    wording: Wording


def candidates(said: Wording, passages: Passages, n_sentences: int, n_best: int) -> list[Candidate]:
    """The runs of up to `n_sentences` that have most of a statement's rarer terms, the best first."""
    weights = {term: weight * passages.rarity(term) for term, weight in said.weights.items()}
    found = passages.best(weights, n_sentences, n_best)
    rivals = [passage for passage in found if passage.coverage >= _RIVAL * found[0].coverage]
    return [Candidate(passage, _wording(passage.text, passages.heading(passage))) for passage in rivals]


def all_candidates(said: Wording, passages: Passages) -> Iterator[Candidate]:
    """Single sentences first, and then the longer runs that a statement of this length could be spread over.

    A run takes in another sentence only if that one is on the subject too, so that stray words do not add up.
    """
    telling = said.weights.keys() - light_terms()
    yield from candidates(said, passages, 1, 12)
    for n_sentences in range(2, min(2 + len(said.weights) // 7, 4) + 1):
        for candidate in candidates(said, passages, n_sentences, 3):
            entries = map(set, map(terms_of, _ENTRY_BREAK.split(candidate.passage.text)))
            if all(len(telling & terms) >= min(2, len(terms - light_terms()) / 2) for terms in entries):
                yield candidate
