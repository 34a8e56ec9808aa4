"""Suggests a label for an item, with the reason. A suggestion is never stored or counted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from compactaudit.model import Family, Fate, Item, Kind, Label, Speaker
from compactaudit.names.matching import canonical
from compactaudit.text.paths import absolute, is_scratch


class Suggestion(NamedTuple):
    """A label that the tool would give, and why."""

    label: Label
    reason: str


_PLACEHOLDER = re.compile(
    r"(?i)(?<![a-z])(?:foo|baz|qux|xxx+|xyz|lorem|abc12\d|abcdef|a1b2c3|def456|path/to|example\.(?:com|org))(?![a-z])"
)
_BY_SHAPE = (
    (_PLACEHOLDER, Suggestion(Label.NOISE, "it looks like a made-up example")),
    (
        re.compile(r"(?i)^(?!https?:).*[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"),
        Suggestion(Label.NOISE, "it is a generated id"),
    ),
    (
        re.compile(r"^(?:git|gh|go|npm|npx|pnpm|yarn|cargo|pip|uv|docker|kubectl) .*(?<!\w)-\w"),
        Suggestion(Label.RECOVERABLE, "it is a command of a well-known tool"),
    ),
)
_PUBLISHED = {
    Kind.COMMIT: "a hash can be looked up again",
    Kind.VERSION: "a version can be looked up again",
    Kind.URL: "an address points to something kept elsewhere",
    Kind.REFERENCE: "an issue or a branch is recorded elsewhere",
    Kind.ERROR: "an error can usually be reproduced",
    Kind.PASTE: "it was pasted from somewhere else",
}


class Suggester:
    """Makes suggestions for the items of one audit."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._by_ending: defaultdict[str, list[tuple[list[str], Item]]] = defaultdict(list)
        for item in items:
            if parts := _parts(item):
                self._by_ending[parts[-1]].append((parts, item))

    def suggest(self, item: Item) -> Suggestion | None:
        """The likeliest label, or `None` where nothing speaks for one."""
        for pattern, suggestion in _BY_SHAPE if item.family is Family.NAME else ():
            if pattern.search(item.text):
                return suggestion
        if item.kind is Kind.PATH and item.text.startswith("/") and is_scratch(absolute(item.text, ""), ()):
            return Suggestion(Label.NOISE, "it is in a temporary folder")
        if twin := self._twin(item):
            return Suggestion(Label.ARTEFACT, f"it looks like {twin.text} ({twin.fate}) spelled another way")
        if item.kind is Kind.RULE and not item.superseded_by:
            return Suggestion(Label.INSTRUCTION, "the user asked for it, and no reversal was found")
        if item.fate is Fate.DISK:
            return Suggestion(Label.RECOVERABLE, "a file on disk held it")
        if item.kind in _PUBLISHED:
            return Suggestion(Label.RECOVERABLE, _PUBLISHED[item.kind])
        if item.later:
            return Suggestion(Label.RECOVERABLE, f"it reached {item.later.source} after the compaction")
        return _for_statement(item) if item.family is Family.STATEMENT else _for_name(item)

    def _twin(self, item: Item) -> Item | None:
        """Another item that differs only by a plural or by what stands before it."""
        parts = _parts(item)
        for other_parts, other in self._by_ending.get(parts[-1], ()) if parts else ():
            if other.id == item.id or (other.kind is Kind.PATH) != (item.kind is Kind.PATH):
                continue
            shared = min(len(parts), len(other_parts))
            # A last part alone, such as `index.ts` or `Commit`, is common to too many different things.
            if shared == 1 and len(parts) != len(other_parts):
                continue
            # Of two lost spellings only one is the artefact, or the thing itself would drop out of the count.
            if parts[-shared:] == other_parts[-shared:] and _standing(other) < _standing(item):
                return other
        return None


def _standing(item: Item) -> tuple[int, float, str]:
    return list(Fate).index(item.fate), -item.weight, item.id


def _parts(item: Item) -> list[str]:
    if item.kind is Kind.PATH:
        return canonical(item.text, item.kind).split("/")
    if item.kind in (Kind.IDENTIFIER, Kind.CONCEPT):
        return canonical(item.text, item.kind).removesuffix("s").split(".")
    return []


def _for_statement(item: Item) -> Suggestion:
    if item.superseded_by:
        return Suggestion(Label.DELIBERATION, f"it was reversed on line {item.superseded_by}")
    if item.kind is Kind.OPEN and item.speaker is Speaker.USER:
        return Suggestion(Label.INSTRUCTION, "the user asked for it, and it was left open")
    what = {Kind.REJECTED: "an option turned down", Kind.OPEN: "work left open"}.get(item.kind, "a choice made")
    return Suggestion(Label.DELIBERATION, f"it reads as {what}")


def _for_name(item: Item) -> Suggestion | None:
    if item.speaker is Speaker.TOOL:
        return Suggestion(Label.RECOVERABLE, "it came out of a tool, which can be run again")
    if item.fate is Fate.UNCHECKED:
        return None
    if item.speaker is Speaker.SUMMARY:
        return Suggestion(Label.DELIBERATION, "an earlier summary carried it, and nothing else did")
    return Suggestion(Label.DELIBERATION, f"the {item.speaker} named it, and nothing held it")
