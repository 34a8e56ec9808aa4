"""Reduces words to terms, so that inflections, case styles and common synonyms compare equal."""

import re
from functools import cache, lru_cache
from pathlib import Path

from compactaudit.matching.words import FUNCTION_WORDS, is_unspaced, name_parts, word_set

FILLER = word_set("""
    actually agree already alright always anymore anything anyway anyone aren basically believe best better cannot
    couldn definitely didn doesn don dont else even ever every everything exactly fine get go going gonna good got great
    guess hey hmm honestly however instead isn kind know like likely ll look lot make made many maybe mean much need
    never nope ok okay perhaps please pretty probably put quite rather re really right said say see seem shouldn since
    something sound still stuff sure take thanks thing think though try use used user ve want wanted wasn way well won
    wouldn yeah yep yes yup
""")
"""Words that say nothing of a statement's topic."""

_SUFFIX = re.compile(r"(?<=\w{3})(?:i[sz]ations?|ations?|ions?|ments?|ings?|ies|ied|ed|es|ly|(?<![su])s)$")
_ENDING = re.compile(r"(?<=\w{3})(?:at|i[sz])?[ey]$|(?<=\w{3})(?:at|i[sz])$|(?<=\w([^\Wlsz\d]))\1$")
_IRREGULAR = {"wrote": "write", "written": "write", "kept": "keep", "ran": "run", "built": "build", "shown": "show"}


def stem(word: str) -> str:
    """A lower-case word without its inflection."""
    return _ENDING.sub("", _SUFFIX.sub("", _IRREGULAR.get(word, word)))


@cache
def _synonyms() -> dict[str, str]:
    groups = Path(__file__).with_name("synonyms.txt").read_text(encoding="ascii").splitlines()
    return {stem(word.replace("-", "")): stem(group[0]) for group in map(str.split, groups) for word in group}


@lru_cache(maxsize=1 << 16)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of a run of characters without spaces. A script without spaces gives pairs of characters."""
    terms = []
    for part in name_parts(word[:200]):
        if is_unspaced(part[0]):
            terms += [part[index : index + 2] for index in range(max(len(part) - 1, 1))]
        elif part not in FUNCTION_WORDS and part not in FILLER and (len(part) > 1 or part.isdigit()):
            root = stem(part)
            terms.append(_synonyms().get(root, root))
    return tuple(terms)


def terms_of(text: str) -> list[str]:
    """The terms of a text, in order."""
    return [term for word in text.split() for term in word_terms(word)]
