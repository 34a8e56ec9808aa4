"""Everything that is read from one statement, or from one passage that may restate it."""

import re
from functools import cached_property, reduce

from compactaudit.model import Kind
from compactaudit.statements.matching import cues
from compactaudit.statements.matching.facts import Fact, facts_of
from compactaudit.statements.matching.paraphrases import plain
from compactaudit.statements.matching.stance import Stance, read_stance
from compactaudit.statements.matching.terms import light_terms, terms_of, word_terms
from compactaudit.text.haystack import Haystack
from compactaudit.text.words import is_everyday

_LIGHT = 0.35
_WHAT_IT_IS = re.compile(
    r"\0\W+(?:branch|table|column|field|flag|option|command|function|method|class|package|module|endpoint)\b"
)
"""The word after a fact that only says what sort of thing it is."""
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+\b")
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
        return terms_of(self.plain)

    @cached_property
    def meanings(self) -> set[str]:
        """Its terms, its heading's, and those that it implies, as "frozen" implies "change"."""
        return {*self.terms, *terms_of(self.heading), *self.stance.refused, *self.stance.unclear}

    @cached_property
    def telling(self) -> set[str]:
        """The terms that are neither cues nor light, unless it has no others."""
        terms = set(terms_of(self._subject))
        return terms - light_terms() or terms

    @cached_property
    def _subject(self) -> str:
        return reduce(lambda text, cue: cue.sub(" ", text), cues.VERDICT_WORDS, self.plain)

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each term says of the topic."""
        heavy = self.telling if self.request == self.plain else self.telling.intersection(terms_of(self.request))
        return {term: 1.0 if term in heavy else _LIGHT for term in self.terms}

    @cached_property
    def request(self) -> str:
        """The text without the reasons that it gives."""
        rest = cues.REASON.sub(lambda why: why[0] if cues.ASKING.search(why[0]) else " ", self.plain)
        if rest == self.plain or cues.POINTS_BACK.search(rest):
            return self.plain
        refuses = cues.NEGATION.search(rest) or cues.VERDICT.search(rest)
        return rest if len(set(terms_of(rest)) - light_terms()) + bool(refuses) > 1 else self.plain

    @cached_property
    def asked_facts(self) -> list[Fact]:
        """The facts that are not merely part of a reason."""
        if self.request == self.plain:
            return self.facts
        return [fact for fact in self.facts if fact.kind is Kind.PATH or plain(fact.text) in self.request]

    @cached_property
    def option(self) -> set[str]:
        """The terms for what a rejection turns down: those that are set against a pick, or else its first."""
        contrast = cues.SET_AGAINST.search(self.plain)
        terms = terms_of(self._subject) if not contrast else terms_of(contrast[1])
        return set([term for term in terms if term not in light_terms()][:2])

    @cached_property
    def pick(self) -> str | None:
        """The first term of what it settles on, if it has a word such as "use" to mark that."""
        picked = cues.PICKED.search(self.request)
        return next((term for term in terms_of(picked[1]) if term not in light_terms()), None) if picked else None

    @cached_property
    def refuses(self) -> bool:
        """Whether it is against anything."""
        return bool(self.stance.bans or self.stance.undone)

    def is_against(self, terms: set[str]) -> bool:
        """Whether it turns down, or reports the end of, any of these."""
        return not terms.isdisjoint(self.stance.refused | self.stance.undone | self.stance.unclear)

    @cached_property
    def names(self) -> set[str]:
        """The essential terms that no other word could stand for."""
        return {term for term, word in self.essentials.items() if self.has_no_synonym(word)}

    @cached_property
    def topic(self) -> dict[str, str]:
        """Its telling terms, each with its word. Those of its facts are not among them."""
        text = self._subject
        for fact in self.facts:
            text = text.replace(plain(fact.text), " \0 ")
        text = _WHAT_IT_IS.sub(" ", text) if self.facts else text
        return {term: word for word in words_of(text) for term in word_terms(word) if term not in light_terms()}

    @cached_property
    def essentials(self) -> dict[str, str]:
        """The part of the topic that is asked for, rather than given as a reason."""
        return {term: word for term, word in self.topic.items() if self.weights.get(term, 1.0) > _LIGHT}

    def has_no_synonym(self, word: str) -> bool:
        """Whether one of its words is a name, by its capital letter or by not being English."""
        return not is_everyday(word) or word in self._capitalised

    @cached_property
    def _capitalised(self) -> set[str]:
        return set(words_of(" ".join(_CAPITALISED.findall(self.text))))

    @cached_property
    def n_telling(self) -> int:
        """How many things a chance passage would have to share with it."""
        return len(self.topic) + len(self.facts) + bool(self.stance.bans) + bool(self.stance.orders)

    def share_in(self, other: "Wording") -> float:
        """The share of its essential terms that another wording has."""
        return len(self.essentials.keys() & other.meanings) / len(self.essentials) if self.essentials else 1.0

    def focus_of(self, other: "Wording") -> float:
        """The share of another wording's telling terms that are this one's."""
        return len(other.telling & self.meanings) / len(other.telling) if other.telling else 0.0

    @property
    def says_more_than_names(self) -> bool:
        """Whether a text that merely uses the same names says less."""
        return len(self.essentials) > 1 or bool(self.stance.bans or self.stance.orders or cues.ONLY.search(self.plain))
