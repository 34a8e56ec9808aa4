"""Orders messages by how well they answer a query."""

import math
from collections import Counter

from compactaudit.search.index import Index, Place
from compactaudit.search.terms import search_terms


def rank(index: Index, query: str, limit: int) -> tuple[list[Place], dict[str, float]]:
    """The best messages, and the weight of each of the query's terms."""
    total = index.n_texts()
    scores: Counter[int] = Counter()
    weights = {}
    for term in dict.fromkeys(search_terms(query).split()):
        texts = index.with_term(term)
        weights[term] = math.log(1 + (total - len(texts) + 0.5) / (len(texts) + 0.5))
        for text, n_terms in texts.items():
            scores[text] += weights[term] / (1 + n_terms / 400)
    return [index.places(text)[0] for text, _ in scores.most_common(limit)], weights
