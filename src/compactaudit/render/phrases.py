"""The words for counts, times, items and evidence, shared by every format that a person reads."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from compactaudit.model import Compaction, Evidence, Family, Fate, Item, KeptBy, Speaker, Survival
from compactaudit.text.words import FUNCTION_WORDS

FATE_WORDS = {
    Fate.KEPT: "kept",
    Fate.GIT: "in git",
    Fate.NOTES: "in notes",
    Fate.UNCHECKED: "unchecked",
    Fate.DISK: "only on disk",
    Fate.NOWHERE: "held nowhere",
}
KEPT_BY_WORDS = {KeptBy.SUMMARY: "summary", KeptBy.PRESERVED: "preserved messages", KeptBy.ATTACHMENT: "attachments"}

_SOURCE_WORDS = {"git": "git", "notes": "notes", "disk": "file", "transcript": "commit shown in the transcript"}
_LATER_WORDS = {"git": "git", "transcript": "git", "notes": "the notes"}
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_MOST_LINES = 12


class Fact(NamedTuple):
    """One thing that is known about an item."""

    term: str
    text: str


def counted(n: int, noun: str, plural: str = "") -> str:
    """`1 name` or `1,200 names`."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def joined(parts: Iterable[str]) -> str:
    """`a`, `a and b` or `a, b and c`."""
    *first, last = list(parts) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def quoted(text: str) -> str:
    """Somebody's words."""
    return f"“{text}”"


def moment(time: datetime | None) -> str:
    """A time to the minute. It is in UTC, so that a report reads the same everywhere."""
    if time is None:
        return "time unknown"
    return f"{time.astimezone(UTC) if time.tzinfo else time:%Y-%m-%d %H:%M} UTC"


def duration(span: timedelta) -> str:
    """A span in the largest unit that it holds two of."""
    seconds = span.total_seconds()
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return "a minute" if seconds >= 45 else "seconds"


def token_change(compaction: Compaction) -> str:
    """The size of the context on each side, as far as it is recorded."""
    before, after = compaction.tokens_before, compaction.tokens_after
    return "" if not before else f"{before:,} to {after:,} tokens" if after else f"{before:,} tokens"


def line_numbers(lines: Sequence[int], most: int = _MOST_LINES) -> str:
    """`line 4`, `lines 4, 9` or `lines 4, 9 (+3)`."""
    if not lines:
        return "line unknown"
    shown = lines[:most]
    more = f" (+{len(lines) - most:,})" if len(lines) > most else ""
    return f"line{'s' if len(shown) > 1 else ''} {', '.join(map(str, shown))}{more}"


def said_by(item: Item, most: int = _MOST_LINES) -> str:
    """Who said an item, and on which lines."""
    who = "earlier summary" if item.speaker is Speaker.SUMMARY else item.speaker
    return f"{who}, {line_numbers(item.lines, most)}"


def verdict(item: Item) -> str:
    """What became of an item, in a few words."""
    if item.fate is Fate.KEPT:
        how = "verbatim" if item.survival is Survival.VERBATIM else "reworded" if _is_statement(item) else "respelled"
        return f"kept {how}" + (f" in the {KEPT_BY_WORDS[item.kept_by]}" if item.kept_by else "")
    return f"{item.survival}, {FATE_WORDS[item.fate]}"


def location(evidence: Evidence) -> str:
    """Where a person can check a piece of evidence."""
    source = _SOURCE_WORDS.get(evidence.source) or KEPT_BY_WORDS[KeptBy(evidence.source)]
    place = " ".join(filter(None, (source, (evidence.commit or "")[:10], evidence.path)))
    details = [
        moment(evidence.time) if evidence.time else "",
        f"transcript line {evidence.line}" if evidence.line else "",
        "rebased or amended since" if evidence.rewritten else "",
    ]
    return f"{place} ({', '.join(filter(None, details))})" if any(details) else place


def cited(evidence: Evidence) -> str:
    """A piece of evidence with the words found there."""
    has_words = evidence.excerpt and evidence.excerpt not in (evidence.path, evidence.commit)
    return location(evidence) + (f": {quoted(evidence.excerpt)}" if has_words else "")


def written_later(later: Evidence, compaction: Compaction) -> str:
    """`reached git 3 days later`."""
    start, end = compaction.time, later.time
    wait = f"{duration(end - start)} later" if start and end and end >= start else "later"
    return f"reached {_LATER_WORDS.get(later.source, 'a file')} {wait}"


def marks(item: Item, compaction: Compaction) -> list[str]:
    """What softens or settles a loss, to be shown beside the fate."""
    found = [
        f"superseded at line {item.superseded_by}" if item.superseded_by else "",
        written_later(item.later, compaction) if item.later else "",
        f"labelled {item.label}" if item.label else "",
    ]
    return list(filter(None, found))


def loss_facts(item: Item, brief: bool = True) -> list[Fact]:
    """What a statement answers, and what the compaction left of it. `brief` leaves out a passage on another subject."""
    left = item.closest if item.survival is not Survival.VERBATIM else None
    if brief and left and item.survival is Survival.DROPPED and not _is_related(left, item.answers or item.text):
        left = None
    return _present(
        Fact("answers", quoted(item.answers) if item.answers else ""),
        Fact("missing", ", ".join(item.missing)),
        Fact("closest" if item.survival is Survival.DROPPED else "now reads", quoted(left) if left else ""),
    )


def brief_facts(item: Item) -> list[Fact]:
    """What a reader needs in order to judge a loss."""
    return _present(
        _quote(item),
        *loss_facts(item),
        *(Fact("evidence", cited(each)) for each in item.evidence[:1]),
        Fact("comment", item.comment or ""),
    )


def facts(item: Item, compaction: Compaction) -> list[Fact]:
    """Everything known about an item, apart from its text, kind and fate."""
    return _present(
        Fact("said by", said_by(item)),
        _quote(item),
        Fact("also spelt", ", ".join(each for each in item.spellings if each != item.text)),
        *loss_facts(item, brief=False),
        Fact("superseded", f"at line {item.superseded_by}" if item.superseded_by else ""),
        *(Fact("evidence", cited(each)) for each in item.evidence),
        Fact("unchecked", item.reason or ""),
        Fact("since", f"{written_later(item.later, compaction)}: {cited(item.later)}" if item.later else ""),
        Fact("label", item.label or ""),
        Fact("comment", item.comment or ""),
    )


def _is_related(passage: str, statement: str) -> bool:
    ours, theirs = (set(re.findall(r"\w+", text.lower())) - FUNCTION_WORDS for text in (statement, passage))
    return len(ours & theirs) >= max(2, len(ours) / 4)


def _quote(item: Item) -> Fact:
    repeats_text = "".join(item.quote.rstrip("…").split()) in "".join(item.text.split())
    return Fact("quote", "" if repeats_text else quoted(item.quote))


def _is_statement(item: Item) -> bool:
    return item.family is Family.STATEMENT


def _present(*candidates: Fact) -> list[Fact]:
    return [fact for fact in candidates if fact.text]
