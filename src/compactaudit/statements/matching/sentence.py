"""A statement as something to look for in files, notes and commit messages."""

import re
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

from compactaudit.model import Kind
from compactaudit.names.matching import Reach
from compactaudit.statements.matching.judge import LEAST_SHARE, standing_quote
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.statements.matching.passages import Passage, Passages
from compactaudit.statements.matching.quotes import quotes_of, words_of
from compactaudit.statements.matching.rewording import WHOLE, says_all
from compactaudit.statements.matching.wording import Wording
from compactaudit.text.haystack import Haystack, Match

_LONG_QUOTE = 8
_LEAST_TOLD = {Reach.EXACT: 3.0, Reach.NEAR: 2.2, Reach.NOTES: 0.8, Reach.PROSE: 1.5}
"""How much weight a statement needs before finding its words in such a place is no coincidence."""
# A line of code, up to any comment on it. A line with backticks is prose about code.
_CODE = re.compile(
    r"(?![ \t]*+(?://|#|/?\*|-|>|\||\d+\. ))(?=[^\n`]*+$)(?=.*(?:[{}]|:=| =+ |\w\([^)\n]|\);|\"[:,]|\treturn ))"
    r"(?:(?! //| # ).)*+"
)
_PREPARED: WeakKeyDictionary[Haystack, Passages] = WeakKeyDictionary()
_LEAST_IN_A_FILE = 0.7
_LIKELY_HELD = 0.55
"""It takes more than in a summary, which is known to be about the conversation."""
_IN_DOUBT = 0.1
_LEAST_IN_DOUBT = 0.6


class Sentence(Wording):
    """A statement that a source can be asked for, as it can for a name."""

    def find(self, haystack: Haystack, reach: Reach) -> Match | None:
        """Where a file, note or commit message quotes the statement, or says all of it in other words."""
        is_telling = sum(self.weights.values()) >= _LEAST_TOLD[reach] and len(self.weights) > 1
        is_plain_rule = self.kind is Kind.RULE and len(self.weights) > (reach < Reach.NOTES) and " " in self.text
        is_quotable = not self.is_bare and (is_telling or is_plain_rule or len(self.text.split()) >= _LONG_QUOTE)
        if self.is_exact:
            return next(quotes_of(self.text, haystack), None) if len(words_of(self.text)) > 2 else None
        if is_quotable and any(quotes_of(self.text, haystack)) and (quote := standing_quote(self, _whole(haystack))):
            return quote
        passage = _restatement(self, _prose_of(haystack), reach) if is_telling else None
        return Match(passage.start, passage.start + len(passage.text), exact=False) if passage else None

    def may_be_in(self, haystack: Haystack) -> bool:
        """Whether a document has so many of a statement's words together that it may say the same in its own."""
        if self.is_exact or sum(self.weights.values()) < _LEAST_TOLD[Reach.NEAR]:
            return False
        prose = _prose_of(haystack)
        if self.is_strict:
            return any(says_all(self, each, prose, _IN_DOUBT) for each in prose.closest(self.weights, _LEAST_IN_DOUBT))
        return prose.nearby(self.weights, LEAST_SHARE) >= LEAST_SHARE


@lru_cache(maxsize=16)
def _whole(haystack: Haystack) -> Passages:
    return Passages(haystack.text)


def _prose_of(haystack: Haystack) -> Passages:
    if haystack not in _PREPARED:
        _PREPARED[haystack] = Passages("\n".join(map(_without_code, haystack.text.split("\n"))))
    return _PREPARED[haystack]


@lru_cache(maxsize=1 << 14)
def _without_code(line: str) -> str:
    code = _CODE.match(line)
    return " " * code.end() + line[code.end() :] if code else line


def _restatement(sentence: Sentence, passages: Passages, reach: Reach) -> Passage | None:
    """A project's files are full of the same words, so there one passage must say it all, whatever its kind."""
    is_noted_rule = reach is Reach.NOTES and sentence.is_rule_or_fact
    told = _LEAST_TOLD[reach if is_noted_rule else min(reach, Reach.NEAR)]
    least = max(LEAST_SHARE if is_noted_rule else _LEAST_IN_A_FILE, told / sum(sentence.weights.values()))
    close = passages.closest(sentence.weights, least) if least <= 1 else []
    if not is_noted_rule:
        pairs = set(pairwise(sentence.terms))
        close = [each for each in close if each.coverage > WHOLE or pairs & set(pairwise(meanings_of(each.text)))]
    return next((each for each in close if says_all(sentence, each, passages, _LIKELY_HELD)), None)
