"""A statement, and the strict test of whether a file, note or commit message holds it."""

import re
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from compactaudit.matching.haystack import Haystack, Match
from compactaudit.matching.names import Reach
from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.terms import terms_of
from compactaudit.model import Kind

_WORD = re.compile(r"[^\W_]+")
_PREPARED: WeakKeyDictionary[Haystack, Passages] = WeakKeyDictionary()


@dataclass(frozen=True)
class Sentence:
    """A statement in its speaker's words."""

    text: str
    kind: Kind
    answers: str | None = None
    """The proposal that a short reply answers."""

    @cached_property
    def canonical(self) -> str:
        """The words without case or punctuation. Ids are made from it."""
        return " ".join(_WORD.findall(f"{self.text} {self.answers or ''}".lower())) or self.text

    @cached_property
    def weights(self) -> dict[str, float]:
        """The terms that say what it is about."""
        return dict.fromkeys(terms_of(f"{self.text} {self.answers or ''}"), 1.0)

    def find(self, haystack: Haystack, reach: Reach) -> Match | None:
        """Where a text says the same thing."""
        if haystack not in _PREPARED:
            _PREPARED[haystack] = Passages(haystack.text)
        passage = _PREPARED[haystack].best(self.weights, 2) if len(self.weights) > 2 else None
        return Match(passage.start, passage.end, False) if passage and passage.coverage >= 0.8 else None
