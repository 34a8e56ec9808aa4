"""The words for counts, times, fates and evidence, shared by every format that a person reads."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from compactaudit.model import Audit, Basis, Compaction, Evidence, Family, Fate, Item, KeptBy, Share, Speaker, Survival

FATE_WORDS = {
    Fate.KEPT: "kept",
    Fate.GIT: "in git",
    Fate.NOTES: "in notes",
    Fate.UNCHECKED: "unchecked",
    Fate.DISK: "only on disk",
    Fate.NOWHERE: "held nowhere",
}
KEPT_BY_WORDS = {KeptBy.SUMMARY: "summary", KeptBy.PRESERVED: "preserved messages", KeptBy.ATTACHMENT: "attachments"}
NOT_VISIBLE = "not visible"
"""Said of an item that the summary may hold in a form that cannot be checked."""

_SOURCE_WORDS = {"git": "git", "notes": "notes", "disk": "file", "transcript": "commit shown in the transcript"}
_LATER_WORDS = {"git": "git", "transcript": "git", "notes": "the notes"}
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_MOST_LINES = 12


class Wording(NamedTuple):
    """The words that depend on what was audited."""

    unit: str = "line"
    """What a line number counts."""
    absent: str = "dropped"
    """What is said of an item that was not kept. It is `dropped` only where that is known to have happened."""

    @classmethod
    def of(cls, *audits: Audit) -> Self:
        """The words that are true of all these audits of one session."""
        unit = audits[0].session.line_unit
        if any(audit.compaction.is_live for audit in audits):
            return cls(unit, "at risk")
        is_unknown = any(audit.summary_hidden or lacks_summary(audit) for audit in audits)
        return cls(unit, NOT_VISIBLE) if is_unknown else cls(unit)

    def survival(self, item: Item) -> str:
        """What the compaction did to an item that it did not keep."""
        if may_be_kept(item):
            return NOT_VISIBLE
        return self.absent if item.survival is Survival.DROPPED else item.survival


_USUAL = Wording()


def counted(n: int, noun: str, plural: str = "") -> str:
    """`1 name` or `1,200 names`."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def out_of(share: Share) -> str:
    """`3 of 1,200`."""
    return f"{share.part:,} of {share.whole:,}"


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


def days(times: Iterable[datetime | None]) -> str:
    """`2026-03-02` or `2026-03-02 to 2026-03-09`. Empty when no time is known."""
    known = sorted(moment(time).partition(" ")[0] for time in times if time)
    return " to ".join(dict.fromkeys(known[:1] + known[-1:]))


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


def line_numbers(lines: Sequence[int], most: int = _MOST_LINES, unit: str = "line") -> str:
    """`line 4`, `lines 4, 9` or `lines 4, 9 (+3)`."""
    if not lines:
        return f"{unit} unknown"
    shown = lines[:most]
    more = f" (+{len(lines) - most:,})" if len(lines) > most else ""
    return f"{unit}{'s' if len(shown) > 1 else ''} {', '.join(map(str, shown))}{more}"


def may_be_kept(item: Item) -> bool:
    """Whether the summary may hold an item all the same: it is encrypted, unrecorded or in another language."""
    return item.fate is Fate.UNCHECKED and item.may_be_kept


def lacks_summary(audit: Audit) -> bool:
    """Whether the transcript ends before it says what replaced the conversation."""
    is_blank = not (audit.summary or audit.summary_hidden or audit.compaction.is_live)
    return is_blank and any(map(may_be_kept, audit.items))


def missing_details(item: Item) -> str:
    """What a weakened statement lacks. Nothing is known to be missing from one that may have been translated."""
    return "" if may_be_kept(item) else ", ".join(item.missing)


def kind_of(item: Item) -> str:
    """An item's kind. A candidate's is a guess, so it is only called a passage."""
    return "passage" if item.basis is Basis.CANDIDATE else item.kind


def spoken_line(item: Item) -> int | None:
    """The line on which the item's speaker said it, where that is known."""
    return item.quote_line or (item.lines[0] if item.lines and (_is_statement(item) or not item.lines[1:]) else None)


def said_by(item: Item, unit: str = "line") -> str:
    """Who said an item, and where."""
    who = "an earlier summary" if item.speaker is Speaker.SUMMARY else item.speaker
    return f"{who}, {unit} {line}" if (line := spoken_line(item)) else who


def verdict(item: Item, wording: Wording = _USUAL) -> str:
    """What became of an item, in a few words."""
    if item.restored:
        return "brought back by the hook"
    if item.fate is Fate.KEPT:
        how = "verbatim" if item.survival is Survival.VERBATIM else "reworded" if _is_statement(item) else "respelled"
        return f"kept {how}" + (f" in the {KEPT_BY_WORDS[item.kept_by]}" if item.kept_by else "")
    return f"{wording.survival(item)}, {FATE_WORDS[item.fate]}"


def location(evidence: Evidence, unit: str = "line") -> str:
    """Where a person can check a piece of evidence."""
    source = _SOURCE_WORDS.get(evidence.source) or KEPT_BY_WORDS[KeptBy(evidence.source)]
    place = " ".join(filter(None, (source, (evidence.commit or "")[:10], evidence.path)))
    details = [
        moment(evidence.time) if evidence.time else "",
        f"transcript {unit} {evidence.line}" if evidence.line else "",
        "rebased or amended since" if evidence.rewritten else "",
    ]
    return f"{place} ({', '.join(filter(None, details))})" if any(details) else place


def cited(evidence: Evidence, unit: str = "line") -> str:
    """A piece of evidence with the words found there."""
    has_words = evidence.excerpt and evidence.excerpt not in (evidence.path, evidence.commit)
    return location(evidence, unit) + (f": {quoted(evidence.excerpt)}" if has_words else "")


def written_later(later: Evidence, compaction: Compaction) -> str:
    """`reached git 3 days later`."""
    start, end = compaction.time, later.time
    wait = f"{duration(end - start)} later" if start and end and end >= start else "later"
    return f"reached {_LATER_WORDS.get(later.source, 'a file')} {wait}"


def cited_later(later: Evidence, compaction: Compaction, unit: str = "line") -> str:
    """When an item was written down after the compaction, and where."""
    return f"{written_later(later, compaction)}: {cited(later, unit)}"


def marks(item: Item, compaction: Compaction, unit: str = "line") -> list[str]:
    """What softens or settles a loss, to be shown beside the fate."""
    found = [
        f"perhaps called off at {unit} {item.superseded_by}" if item.superseded_by else "",
        written_later(item.later, compaction) if item.later else "",
        f"labelled {item.label}" if item.label else "",
    ]
    return list(filter(None, found))


def _is_statement(item: Item) -> bool:
    return item.family is Family.STATEMENT
