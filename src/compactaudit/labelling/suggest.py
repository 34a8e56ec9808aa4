"""Suggests a label for a name, with the reason. A suggestion is never stored or counted.

Each rule here was right at least four times in five on real sessions. `docs/labelling.md` has the figures.
"""

import re
from typing import NamedTuple

from compactaudit.model import LABELLABLE, Family, Fate, Item, Kind, Label
from compactaudit.text.paths import absolute, is_scratch

_PLACEHOLDER = re.compile(
    r"(?i)(?<![a-z])(?:foo|baz|qux|xxx+|xyz|lorem|abc12\d|abcdef|a1b2c3|def456|path/to|example\.(?:com|org))(?![a-z])"
)


class Suggestion(NamedTuple):
    """A label that the tool would give, and why."""

    label: Label
    reason: str


def suggest(item: Item) -> Suggestion | None:
    """The likeliest label, or `None` where no rule is sure enough. That is so for every statement."""
    if item.family is Family.STATEMENT or item.fate not in LABELLABLE:
        return None
    if _PLACEHOLDER.search(item.text):
        return Suggestion(Label.NOISE, "it looks like a made-up example")
    if item.kind is Kind.PATH and item.text.startswith("/") and is_scratch(absolute(item.text, ""), ()):
        return Suggestion(Label.NOISE, "it is in a temporary folder")
    if item.fate is Fate.DISK:
        return Suggestion(Label.RECOVERABLE, "a file on disk held it")
    if item.kind is Kind.COMMIT:
        return Suggestion(Label.RECOVERABLE, "a hash can be looked up again")
    if item.kind is Kind.URL:
        return Suggestion(Label.RECOVERABLE, "an address points to something kept elsewhere")
    if item.later:
        return Suggestion(Label.RECOVERABLE, "it was written down after the compaction")
    return None
