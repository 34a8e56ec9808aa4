"""Groups sentences that say the same thing, by the rare terms that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.statements.cues import NEGATION
from compactaudit.statements.matching.meanings import meanings_of, weighted

_ALIKE = 0.6
"""The least cosine of two sentences' terms, each weighted by its rarity."""
_KEY_TERMS = 4
_MOST_TRIED = 20
"""A sentence is compared with this many others under each of its rarest terms, which keeps the work linear."""

_LITERAL = re.compile(r"[\w~][\w@:/.~+=?#%-]*[\w/]", re.ASCII)
_IS_LITERAL = re.compile(r"\d|[/@]|\w\.\w")
_HOST = re.compile(r"(?:\d{1,3}\.){3}\d{1,3}|(?<=@)[a-z][\w.-]*\w|[a-z][\w.-]*\.(?:local|lan|internal|home)\b")
_SHARED_HOSTS = {"127.0.0.1", "0.0.0.0", "github.com", "gitlab.com"}
_CLAUSE_END = re.compile(r"[,;] | - |\b(?:but|because|instead|so|since)\b")


class _Bag(NamedTuple):
    terms: frozenset[str]
    literals: frozenset[str]
    """Paths, addresses and numbers. Each is one term, however many words it has."""
    hosts: frozenset[str]
    denied: frozenset[str]
    """The terms that follow a negation in their clause."""


def alike_groups(texts: Sequence[str], sources: Sequence[int]) -> list[list[int]]:
    """The positions of like sentences, for each group that has more than one source.

    A sentence joins the group of the earlier sentence that it is most like.
    """
    bags = [_bag(text) for text in texts]
    counts = Counter(term for bag in bags for term in bag.terms)
    weights = weighted(counts)
    groups: list[list[int]] = []
    group_of: list[list[int]] = []
    earlier_with: dict[str, list[int]] = defaultdict(list)
    for number, bag in enumerate(bags):
        shared = sorted((term for term in bag.terms if counts[term] > 1), key=lambda term: (counts[term], term))
        keys = [*bag.hosts, *shared[:_KEY_TERMS]]
        tried = {other for term in keys for other in earlier_with[term][-_MOST_TRIED:]}
        likeness, nearest = max(((_likeness(bag, bags[other], weights), other) for other in tried), default=(0.0, 0))
        if likeness < _ALIKE:
            groups.append([])
        group_of.append(groups[-1] if likeness < _ALIKE else group_of[nearest])
        group_of[number].append(number)
        for term in bag.hosts.union(shared):
            earlier_with[term].append(number)
    return [group for group in groups if len({sources[number] for number in group}) > 1]


def _bag(text: str) -> _Bag:
    lower = text.lower()
    literals = frozenset(word for word in _LITERAL.findall(lower) if _IS_LITERAL.search(word))
    prose = _LITERAL.sub(lambda word: "" if word[0] in literals else word[0], lower)
    denials = (NEGATION.split(clause, maxsplit=1)[1:] for clause in _CLAUSE_END.split(prose))
    denied = frozenset(term for denial in denials for words in denial for term in meanings_of(words))
    hosts = frozenset(_HOST.findall(lower)) - _SHARED_HOSTS
    return _Bag(literals.union(meanings_of(prose)), literals, hosts, denied)


def _likeness(one: _Bag, other: _Bag, weights: dict[str, float]) -> float:
    """From 0 to 1. It is 0 when the two disagree on a path, a number or a negation."""
    if one.hosts & other.hosts:
        return 1.0
    shared = one.terms & other.terms
    is_opposite = 2 * len(shared & (one.denied ^ other.denied)) >= len(shared)
    has_other_literals = one.literals and other.literals and not one.literals & other.literals
    if (len(shared) < 2 and one.terms != other.terms) or is_opposite or has_other_literals:
        return 0.0

    def weight(terms: frozenset[str]) -> float:
        return math.fsum(weights[term] for term in terms)

    return weight(shared) / math.sqrt(weight(one.terms) * weight(other.terms))
