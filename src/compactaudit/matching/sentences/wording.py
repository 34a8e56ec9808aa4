"""Everything that is read from one statement, or from one passage that may restate it."""

import re
from functools import cached_property

from compactaudit.matching.haystack import Haystack
from compactaudit.matching.sentences import cues
from compactaudit.matching.sentences.facts import Fact, facts_of
from compactaudit.matching.sentences.stance import Stance, plain, read_stance
from compactaudit.matching.sentences.terms import light_terms, terms_of, word_terms

_LIGHT = 0.35
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """The words of a text in lower case, without punctuation."""
    return _WORD.findall(text.lower())


class Wording:
    """A sentence or two, and the heading that they stand under."""

    def __init__(self, text: str, heading: str = "") -> None:
        self.text, self.heading = text, heading

    @cached_property
    def haystack(self) -> Haystack:
        """The text, for looking for facts in."""
        return Haystack(f"{self.heading}\n{self.text}")

    @cached_property
    def plain(self) -> str:
        """The text as the cues expect it."""
        return plain(self.text)

    @cached_property
    def facts(self) -> list[Fact]:
        """Its paths, flags, quantities and names."""
        return facts_of(self.text)

    @cached_property
    def stance(self) -> Stance:
        """What it is for and against."""
        return read_stance(self.plain, plain(self.heading))

    @cached_property
    def terms(self) -> list[str]:
        """Its terms, in order."""
        return terms_of(self.text)

    @cached_property
    def meanings(self) -> set[str]:
        """Its terms, its heading's, and those that it implies, as "frozen" implies "change"."""
        return {*self.terms, *terms_of(f"{self.heading} {self.plain}"), *self.stance.refused, *self.stance.unclear}

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each term says of the topic."""
        heavy = set(terms_of(self.request)) - light_terms()
        return {term: 1.0 if term in heavy else _LIGHT for term in self.terms}

    @cached_property
    def request(self) -> str:
        """The text without the reasons that it gives."""
        return cues.REASON.sub(lambda why: why[0] if cues.FORBIDDING.search(why[0]) else " ", self.plain)

    @cached_property
    def essentials(self) -> dict[str, str]:
        """The terms of what it asks for, each with its word. Reasons, cues and facts are not among them."""
        text = self.request
        for fact in self.facts:
            text = text.replace(fact.text.lower(), " ")
        for cue in (
            cues.NEGATION,
            cues.UNCHANGED,
            cues.VERDICT,
            cues.EXCEPTION,
            cues.ONLY,
            cues.AT_MOST,
            cues.AT_LEAST,
        ):
            text = cue.sub(" ", text)
        return {term: word for word in words_of(text) for term in word_terms(word) if term not in light_terms()}

    @cached_property
    def proper_words(self) -> set[str]:
        """The words that have no synonym, because they are capitalised inside a sentence. In lower case."""
        return {word.lower() for word in re.findall(r"(?<=[a-z,] )[A-Z]\w*[a-z]\w*", self.text)}

    @cached_property
    def n_telling(self) -> int:
        """How many things a chance passage would have to share with it."""
        return len(self.essentials) + len(self.facts) + bool(self.stance.bans) + bool(self.stance.orders)

    def share_in(self, other: "Wording") -> float:
        """The share of its essential terms that another wording has."""
        return len(self.essentials.keys() & other.meanings) / len(self.essentials) if self.essentials else 1.0

    @property
    def says_more_than_names(self) -> bool:
        """Whether a text that merely uses the same names says less."""
        return len(self.essentials) > 1 or bool(self.stance.bans or self.stance.orders or cues.ONLY.search(self.plain))
