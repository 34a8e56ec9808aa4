"""A statement, and the strict test of whether a file, note or commit message holds it."""

import re
from dataclasses import dataclass
from functools import cached_property

from compactaudit.model import Kind
from compactaudit.names.matching import Reach
from compactaudit.statements.matching.holding import find_restatement
from compactaudit.statements.matching.quotes import find_quote
from compactaudit.statements.matching.terms import light_terms, terms_of
from compactaudit.statements.matching.wording import Wording, words_of
from compactaudit.text.haystack import Haystack, Match

_SHORTEST_QUOTE = {Reach.EXACT: 4, Reach.NEAR: 3, Reach.NOTES: 2, Reach.PROSE: 2}
"""How many terms a statement needs before finding its words is no coincidence."""
_LONG_QUOTE = 8
_REFUSAL = re.compile(
    r"(?i)\W*(?:no|nope|nah|don['’]?t|do not|skip|(?:let['’]?s|rather|please do) not)\b(?! (?:prob|worr))"
)
_ASKING = re.compile(
    r"(?i)\b(?:(?:do you |would you )?(?:want|like) me to|(?:shall|should|can|may) (?:i|we)"
    r"|(?:do you want|would you like) to)\b"
)
_CUT_WORD = re.compile(r"\S*(?:…|\.\.\.)$")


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
        return " ".join(words_of(f"{self.text} {self.answers or ''}")) or self.text

    @cached_property
    def is_bare(self) -> bool:
        """Whether it is a reply such as "yes" or "2", which means nothing without the proposal."""
        telling = {term for term in terms_of(self.text) if not term.isdigit()} - light_terms()
        return bool(self.answers) and len(telling) < 2

    @cached_property
    def wording(self) -> Wording:
        """What it says. A bare reply says what was proposed, or the opposite."""
        if not (self.answers and self.is_bare):
            return Wording(self.text)
        proposal = _ASKING.sub("", self.answers).strip()
        return Wording(f"not {proposal}" if _REFUSAL.match(self.text) else proposal)

    @cached_property
    def quotable(self) -> str:
        """The words that an exact copy has. Those of a paste may have been cut in the middle of one."""
        return _CUT_WORD.sub("", self.text) if self.kind is Kind.PASTE else self.text

    @cached_property
    def message(self) -> str:
        """An error's longest part, without the program, place or level that comes with it."""
        part = max(self.text.split(": "), key=lambda each: len(each.split()))
        return part if len(part.split()) > 2 else self.text

    def find(self, haystack: Haystack, reach: Reach) -> Match | None:
        """Where a text quotes the statement, or says all of it in other words. Sharing its names is not enough."""
        if self.kind in (Kind.ERROR, Kind.PASTE):
            return find_quote(self.quotable, haystack) if len(words_of(self.text)) > 2 else None
        if self._is_distinctive(reach) and (quote := find_quote(self.text, haystack)):
            return quote
        return find_restatement(self.wording, haystack, reach, self.kind is Kind.RULE)

    def _is_distinctive(self, reach: Reach) -> bool:
        """Whether finding its very words would be more than a coincidence or a shared name."""
        said = self.wording
        says_enough = said.says_more_than_names and said.n_telling + bool(said.stance.bans) >= _SHORTEST_QUOTE[reach]
        return not self.is_bare and (says_enough or len(self.text.split()) >= _LONG_QUOTE)
