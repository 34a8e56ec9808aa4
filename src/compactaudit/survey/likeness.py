"""Groups sentences that say the same thing, by the rare terms that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.text.terms import terms_of

_ALIKE = 0.6
"""The least cosine of two sentences' terms, each weighted by its rarity."""
_KEY_TERMS = 4
_MOST_TRIED = 40
"""A sentence is compared with this many groups under each of its rarest terms, which keeps the work linear."""
_PRIOR = 50
"""Among few sentences no term is known to be common, so they count as if this many others had been seen."""

_LITERAL = re.compile(r"[\w~][\w@:/.~+=?#%-]*[\w/]", re.ASCII)
_IS_LITERAL = re.compile(r"\d|[/@]|\w\.\w")
_HOST = re.compile(r"(?:\d{1,3}\.){3}\d{1,3}|(?<=@)[a-z][\w.-]*\w|[a-z][\w.-]*\.(?:local|lan|internal|home)\b")
_SHARED_HOSTS = {"127.0.0.1", "0.0.0.0", "github.com", "gitlab.com"}
_NEGATION = re.compile(r"\b(?:never|not|no(?![,.!])|don'?t|dont|stop|avoid)\b|n['’]t\b|不|别|ない|禁止")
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

    A sentence joins the group whose first sentence it is most like, so that a chain of small steps cannot drift.
    """
    bags = [_bag(text) for text in texts]
    counts = Counter(term for bag in bags for term in bag.terms)
    weights = {term: math.log((len(bags) + _PRIOR) / count) for term, count in counts.items()}
    groups: dict[int, list[int]] = {}
    leaders_by_term: dict[str, list[int]] = defaultdict(list)
    for number, bag in enumerate(bags):
        shared = sorted((term for term in bag.terms if counts[term] > 1), key=lambda term: (counts[term], term))
        keys = [*bag.hosts, *shared[:_KEY_TERMS]]
        tried = sorted({leader for term in keys for leader in leaders_by_term[term][-_MOST_TRIED:]})
        likeness, leader = max(((_likeness(bag, bags[each], weights), each) for each in tried), default=(0.0, 0))
        if likeness >= _ALIKE:
            groups[leader].append(number)
        else:
            groups[number] = [number]
            for term in bag.hosts.union(shared):
                leaders_by_term[term].append(number)
    return [group for group in groups.values() if len({sources[number] for number in group}) > 1]


def _bag(text: str) -> _Bag:
    lower = text.lower()
    literals = frozenset(word for word in _LITERAL.findall(lower) if _IS_LITERAL.search(word))
    prose = _LITERAL.sub(lambda word: "" if word[0] in literals else word[0], lower)
    denials = (_NEGATION.split(clause, maxsplit=1)[1:] for clause in _CLAUSE_END.split(prose))
    denied = frozenset(term for denial in denials for words in denial for term in terms_of(words))
    hosts = frozenset(_HOST.findall(lower)) - _SHARED_HOSTS
    return _Bag(literals.union(terms_of(prose)), literals, hosts, denied)


def _likeness(one: _Bag, other: _Bag, weights: dict[str, float]) -> float:
    """From 0 to 1. It is 0 when the two disagree on a path, a number or a negation."""
    shared = one.terms & other.terms
    if shared and 2 * len(shared & (one.denied ^ other.denied)) >= len(shared) and not one.hosts & other.hosts:
        return 0.0
    if one.hosts & other.hosts:
        return 1.0
    if len(shared) < 2 or (one.literals and other.literals and not one.literals & other.literals):
        return 0.0

    def weight(terms: frozenset[str]) -> float:
        return math.fsum(weights[term] for term in terms)

    return weight(shared) / math.sqrt(weight(one.terms) * weight(other.terms))
