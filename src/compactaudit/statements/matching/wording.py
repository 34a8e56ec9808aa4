"""What a statement says, as the judge needs it."""

import re
from dataclasses import dataclass
from functools import cached_property

from compactaudit.model import Kind
from compactaudit.statements import cues
from compactaudit.statements.matching.details import Stance, stance_of
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.statements.matching.quotes import words_of

_EXACT_KINDS = (Kind.ERROR, Kind.PASTE)
_STRICT_KINDS = (Kind.RULE, Kind.FACT)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|that|this|those|these|them|one|both|option|approach)\b")


@dataclass(frozen=True)
class Wording:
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
    def is_exact(self) -> bool:
        """Whether only its very words keep it."""
        return self.kind in _EXACT_KINDS

    @property
    def is_rule_or_fact(self) -> bool:
        """Whether it is of the kinds that people write notes to keep."""
        return self.kind in _STRICT_KINDS and not self.is_bare

    @property
    def is_strict(self) -> bool:
        """Whether only a passage that says all of it keeps it."""
        return (self.is_typed or self.is_pending or self.kind in _STRICT_KINDS) and not self.is_bare

    @cached_property
    def gist(self) -> str:
        """What a rewording must keep. A bare reply says what it answers, and a rule may lose its reason."""
        if self.is_bare:
            return f"{self.text} {self.answers}"
        gist = cues.INTERJECTIONS.sub("", self.text)
        gist = cues.REASON.sub("", gist) if self.kind is Kind.RULE else gist
        return gist if len(meanings_of(gist)) > 1 else self.text

    @property
    def stance(self) -> Stance:
        """What its gist affirms and refuses."""
        return stance_of(self.gist)

    @cached_property
    def terms(self) -> list[str]:
        """The terms of its gist, in order."""
        return meanings_of(self.gist)

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each of those tells."""
        return weighted(self.terms)
