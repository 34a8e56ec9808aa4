"""Which changes are worth opening for a name or a statement. None that could hold a name is left out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from compactaudit.model import Kind
from compactaudit.names.matching import NUMBERED, Name
from compactaudit.sources.git.index import rank
from compactaudit.sources.git.keys import keys_of, marked_key, quoted_key
from compactaudit.sources.query import TOO_COMMON_A_PAIR, Wanted, pairs_needed, statement_pairs
from compactaudit.text.paths import parts_of
from compactaudit.text.words import name_parts

Postings = Mapping[int, list[memoryview]]

_MOST_FOR_A_STATEMENT = 40


class Plan(NamedTuple):
    """A change is a candidate if it has all the keys of any one set."""

    anywhere: list[frozenset[int]]
    near: list[frozenset[int]]
    """These count only in the session's own files and commits."""

    @property
    def keys(self) -> Iterable[int]:
        """Every key that has to be looked up."""
        return chain(*self.anywhere, *self.near)


def plan_for(wanted: Wanted) -> Plan:
    """The keys that lead to a name or a statement."""
    if not isinstance(wanted, Name):
        return Plan([keys_of(pair) for pair in statement_pairs(wanted)], [])
    anywhere, near = _spellings(wanted)
    sets = [keys_of(text) for text in dict.fromkeys(anywhere)]
    if wanted.kind is Kind.REFERENCE and NUMBERED.fullmatch(wanted.text):
        sets.append(marked_key("#" + wanted.core))
    near_sets = [keys_of(text) for text in dict.fromkeys(near)]
    if wanted.kind is Kind.FLAG and not anywhere:
        sets += map(marked_key, wanted.spellings)
        if wanted.text.startswith("--") and (quoted := quoted_key(wanted.text[2:])):
            near_sets = [quoted]
    return Plan([], sets + near_sets) if wanted.is_plain and " " not in wanted.text else Plan(sets, near_sets)


def _spellings(name: Name) -> tuple[list[str], list[str]]:
    core = name.core
    match name.kind:
        case Kind.PATH:
            return ["/".join(parts_of(name.text)[-2:])], []
        case Kind.COMMIT:
            longest = max(name.spellings, key=len)
            return [longest[:length] for length in range(7, len(longest) + 1)], []
        case Kind.VERSION:
            return [core, "v" + core], []
        case Kind.REFERENCE if NUMBERED.fullmatch(name.text):
            return [f"{word} {core}" for word in ("pr", "mr", "issue", "issues", "request", "pull")], []
        case Kind.REFERENCE | Kind.URL:
            return [core], []
    parts = name_parts(core)
    words = " ".join(parts)
    restyled = ["".join(parts), words, words + "s", words + "es"]
    if name.kind is Kind.FLAG and len(parts) == 1:
        return [], restyled
    if not name.owner:
        return list(name.spellings), restyled
    together = [f"{name.owner} {core}"]
    if not name.stands_apart:
        return together, []
    if not Name.parse(core, name.kind).is_plain:
        return [*together, core], restyled
    return (together, [core]) if Name.parse(name.owner, name.kind).is_plain else ([*together, name.owner], [core])


def for_name(plan: Plan, postings: Postings, near: set[int], ranks: Sequence[int]) -> list[int]:
    """The candidates' numbers, the oldest first."""
    found: set[int] = set()
    for keys in plan.anywhere:
        found |= _with_all(keys, postings, None)
    for keys in plan.near:
        found |= _with_all(keys, postings, near)
    return oldest_first(found, ranks)


def oldest_first(numbers: Iterable[int], ranks: Sequence[int]) -> list[int]:
    """Docs' numbers in an order that does not depend on when they were indexed."""
    return sorted(sorted(numbers), key=ranks.__getitem__)


def for_statement(plan: Plan, postings: Postings, ranks: Sequence[int], time: float) -> list[int]:
    """The numbers of the changes that share the most word pairs with a statement, the likeliest first.

    Those made after a time come last, so that they cannot crowd out the ones that decide its fate.
    """
    counts: Counter[int] = Counter()
    for keys in plan.anywhere:
        if any(_count(key, postings) < TOO_COMMON_A_PAIR for key in keys):
            counts.update(_with_all(keys, postings, None))
    needed = pairs_needed(len(plan.anywhere))
    ranked = sorted([(-count, ranks[number], number) for number, count in counts.items() if count >= needed])
    first_later = rank(time + 1, b"0")
    by_then = [number for _, own, number in ranked if own < first_later]
    later = [number for _, own, number in ranked if own >= first_later]
    return by_then[:_MOST_FOR_A_STATEMENT] + later[:_MOST_FOR_A_STATEMENT]


def _count(key: int, postings: Postings) -> int:
    return sum(map(len, postings[key]))


def _with_all(keys: frozenset[int], postings: Postings, within: set[int] | None) -> set[int]:
    for key in sorted(keys, key=lambda key: _count(key, postings)):
        numbers = chain.from_iterable(postings[key])
        within = set(numbers) if within is None else within.intersection(numbers)
        if not within:
            break
    return within if keys and within else set()
