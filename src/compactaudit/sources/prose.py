"""The prose that is put to the judge for every lost statement, since it may say the same in quite other words."""

from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Generic, TypeVar

from compactaudit.names.matching import Name
from compactaudit.sources.interface import Finding
from compactaudit.sources.query import Wanted
from compactaudit.statements.matching import LEAST_SHARE, Sentence
from compactaudit.statements.matching.meanings import vocabulary_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean

Key = TypeVar("Key", bound=Hashable)

MOST_TEXTS = 200
"""From one source at one moment. Without a limit, a session ten times as long would take a hundred times as long."""

ROUNDING = 0.001

_ENDINGS = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".text", ".rst", ".org", ".adoc", ".asciidoc")
_BARE_NAMES = ("README", "TODO", "NOTES", "PLAN", "CHANGELOG", "CONTRIBUTING", "DESIGN", "ROADMAP")


def is_prose(path: str) -> bool:
    """Whether a file's name says that it is a document."""
    return path.lower().endswith(_ENDINGS) or path.rpartition("/")[2].upper() in _BARE_NAMES


class Prose(Generic[Key]):
    """A changing set of texts. Each is read once while it stays in the set, and is one `Haystack` all that time."""

    def __init__(self, read: Callable[[Key], Haystack | None]) -> None:
        self._read = read
        self.texts: dict[Key, Haystack] = {}
        self._terms: dict[Key, set[str]] = {}
        self._having: dict[str, set[int]] = {}
        self._numbers: dict[Key, int] = {}
        self._order: dict[int, tuple[int, Key]] = {}

    def set_to(self, keys: Iterable[Key]) -> None:
        """Make these the texts, the likeliest first."""
        kept = list(islice(keys, MOST_TEXTS))
        for key in self._terms.keys() - kept:
            self.texts.pop(key, None)
            for term in self._terms.pop(key):
                self._having[term].remove(self._numbers[key])
        for key in kept:
            if key not in self._terms:
                self._add(key)
        self._order = {self._numbers[key]: (at, key) for at, key in enumerate(kept) if key in self.texts}

    def _add(self, key: Key) -> None:
        number = self._numbers.setdefault(key, len(self._numbers))
        self._terms[key] = set()
        if text := self._read(key):
            self.texts[key] = text
            self._terms[key] = vocabulary_of(text.text)
        for term in self._terms[key]:
            self._having.setdefault(term, set()).add(number)

    def candidates(self, sentence: Sentence) -> list[Key]:
        """The texts, less those that have too few of a statement's terms for the judge to accept them."""
        weights: dict[int, float] = {}
        for term, weight in sentence.weights.items():
            for number in self._having.get(term, ()):
                weights[number] = weights.get(number, 0.0) + weight
        needed = (LEAST_SHARE - ROUNDING) * sum(sentence.weights.values())
        numbers = [number for number, weight in weights.items() if weight >= needed] if needed else self._order
        return [key for _, key in sorted(map(self._order.__getitem__, numbers))]

    def doubted(self, finding: Finding, wanted: Wanted, name_of: Callable[[Key], str | None]) -> Finding:
        """A finding, with a doubt if a text may hold its statement after all. `name_of` gives `None` to skip one."""
        if finding.held or finding.doubt or isinstance(wanted, Name):
            return finding
        for key in self.candidates(wanted):
            if (name := name_of(key)) and wanted.may_be_in(self.texts[key]):
                return finding._replace(doubt=f"A passage of {clean(name)} may say it in other words.")
        return finding
