"""Picks the part of a message to show."""

from collections.abc import Mapping

from compactaudit.search.terms import search_terms
from compactaudit.text.plain import one_line


def best_passage(text: str, weights: Mapping[str, float]) -> str:
    """The line with the most weight."""
    lines = text.splitlines()
    return one_line(max(lines, key=lambda line: sum(weights.get(t, 0) for t in set(search_terms(line).split()))), 400)
