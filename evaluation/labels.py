"""Labelled names and statements, and the rules for which item answers to a label."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import orjson

from compactaudit.errors import CompactAuditError
from compactaudit.model import Family, Item, Kind
from compactaudit.names.matching import canonical
from compactaudit.text.paths import ends_with, parts_of

HELD_OUT = frozenset(
    {
        *(f"entire-{number:02}.jsonl" for number in range(2, 15, 2)),
        "tango-02.jsonl",
    }
)
"""The rules for names are not tuned on these files."""


class Labelled(NamedTuple):
    """One name or statement from before a file's first compaction."""

    file: str
    line: int
    kind: str
    """`name`, `rule`, `decision` or `rejected`."""
    text: str
    survival: str
    clear: bool
    """False where a careful reader might not count it."""

    @property
    def lost(self) -> bool:
        """Whether the summary dropped or weakened it."""
        return self.survival in ("dropped", "weakened")


def read_labels(data: Path) -> dict[str, list[Labelled]]:
    """The labels in a data folder, by the name of their transcript."""
    path = data / "labels" / "labels.jsonl"
    by_file = defaultdict(list)
    try:
        for row in map(orjson.loads, filter(bytes.strip, path.read_bytes().splitlines())):
            by_file[row["file"]].append(Labelled(*(row[field] for field in Labelled._fields)))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CompactAuditError(
            f"Cannot read labels from {path} ({error}). Give a folder that has labels/labels.jsonl and real/."
        ) from error
    return dict(sorted(by_file.items()))


def words_of(text: str) -> set[str]:
    """The distinct words of a text."""
    return set(re.findall(r"\w+", text.lower()))


def is_same_name(text: str, item: Item) -> bool:
    """Whether a text is a spelling of the item, the tail of its path, or its last qualified parts."""
    if item.family is not Family.NAME:
        return False
    for spelling in (item.text, *item.spellings):
        ours, theirs = canonical(spelling, item.kind), canonical(text, item.kind)
        if item.kind is Kind.COMMIT and not (spelling.startswith(text) or text.startswith(spelling)):
            continue
        if ours == theirs:
            return True
        if item.kind is Kind.PATH and ours and theirs:
            if ends_with(*sorted((parts_of(ours), parts_of(theirs)), key=len, reverse=True)):
                return True
        elif item.kind is Kind.IDENTIFIER:
            shorter, longer = sorted((ours, theirs), key=len)
            if "." in shorter and longer.endswith("." + shorter):
                return True
    return False


def item_for(label: Labelled, items: Iterable[Item]) -> Item | None:
    """The matching item whose words are most like the label's. Its survival plays no part in the choice."""
    words = words_of(label.text)

    def likeness(item: Item) -> tuple[bool, float, bool]:
        own = words_of(item.text)
        return item.text == label.text, len(own & words) / (len(own | words) or 1), label.line in item.lines

    return max((item for item in items if is_same_name(label.text, item)), key=likeness, default=None)
