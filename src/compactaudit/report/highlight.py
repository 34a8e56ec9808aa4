"""Finds the survivors in a summary, so that the page can mark them."""

import re
from itertools import pairwise
from typing import NamedTuple

from compactaudit.model import Audit, Family, Item, KeptBy, Survival
from compactaudit.names.matching import Name, Reach
from compactaudit.render.losses import known_items
from compactaudit.text.haystack import Haystack


class Run(NamedTuple):
    """A stretch of the summary that is marked in one way."""

    text: str
    marks: str
    """Any of `name`, `statement` and `weakened`, with spaces between. Empty for plain text."""


def mark_summary(audit: Audit) -> list[Run]:
    """The whole summary, cut wherever a kept name or the passage that kept or weakened a statement starts or ends."""
    summary = Haystack(audit.summary)
    changes: dict[int, list[tuple[str, int]]] = {0: [], len(summary.text): []}
    for item in known_items([audit]):
        weakened = item.family is Family.STATEMENT and item.survival is Survival.WEAKENED
        if item.kept_by is KeptBy.SUMMARY or weakened:
            mark = "weakened" if weakened else item.family.value
            for start, end in _name_spans(item, summary) if mark == "name" else _passage_spans(item, summary):
                changes.setdefault(start, []).append((mark, 1))
                changes.setdefault(end, []).append((mark, -1))
    depth = dict.fromkeys(("name", "statement", "weakened"), 0)
    runs = []
    for start, end in pairwise(sorted(changes)):
        for mark, step in changes[start]:
            depth[mark] += step
        runs.append(Run(summary.text[start:end], " ".join(mark for mark, n in depth.items() if n)))
    return runs


def _name_spans(item: Item, summary: Haystack) -> list[tuple[int, int]]:
    """Every place that repeats the spelling in which the name is first found."""
    matches = (Name.parse(text, item.kind).find(summary, Reach.PROSE) for text in (item.text, *item.spellings))
    if (match := next(filter(None, matches), None)) is None:
        return []
    found = summary.text[match.start : match.end]
    return [(start, start + len(found)) for start in {match.start, *summary.wholes(found, joiners="-")}]


def _passage_spans(item: Item, summary: Haystack) -> list[tuple[int, int]]:
    """A passage is stored on one line and may be cut, so it is found by its words."""
    words = re.findall(r"[^\W_]+", (item.closest or item.text).removesuffix("…"))
    match = re.search(r"[\W_]+".join(words), summary.text) if words else None
    return [match.span()] if match else []
