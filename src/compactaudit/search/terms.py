"""The terms that a text is found by."""

from functools import lru_cache

from compactaudit.text.terms import terms_of


def search_terms(text: str) -> str:
    """A text's terms in order, between spaces."""
    return " ".join(filter(None, map(_word_terms, text.split())))


@lru_cache(maxsize=1 << 17)
def _word_terms(word: str) -> str:
    return " ".join(terms_of(word))
