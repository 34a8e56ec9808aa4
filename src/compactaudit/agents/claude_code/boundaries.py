"""Recognises the records that make up a compaction, and what they say about it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text, compaction_key, content_text
from compactaudit.model import Compaction
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from compactaudit.text.times import parse_time


def is_boundary(raw: Json) -> bool:
    """Whether a record is a compaction's boundary."""
    return raw.get("subtype") == "compact_boundary" and raw.get("type") == "system"


def is_summary(raw: Json) -> bool:
    """Whether a record is a compaction's summary."""
    return raw.get("isCompactSummary") is True and raw.get("type") == "user"


@dataclass
class Marker:
    """A boundary, a summary, or the pair of them."""

    line: int
    timestamp: str
    """Its own time, else the last one before it."""
    version: str
    boundary: Json = field(default_factory=dict)
    summary: Json = field(default_factory=dict)
    is_open: bool = True
    """Neither its summary nor a new reply has come yet."""

    @classmethod
    def opened_by(cls, line: int, raw: Json, last_timestamp: str = "") -> "Marker":
        """The marker that starts with this boundary or summary."""
        timestamp = as_text(raw.get("timestamp"))
        timestamp = timestamp if parse_time(timestamp) else last_timestamp
        marker = cls(line, timestamp, as_text(raw.get("version")))
        if is_boundary(raw):
            marker.boundary = raw
        return marker

    def read(self, raw: Json) -> None:
        """Take in a record that follows, up to the next compaction."""
        if is_summary(raw):
            self.summary, self.is_open = raw, False
        elif self.is_open and raw.get("type") == "assistant":
            self.is_open = as_text(raw.get("uuid")) in self.preserved_uuids

    def awaits(self, summary: Json) -> bool:
        """Whether a summary belongs to this marker's boundary: no new reply lies between them, or they are linked."""
        if self.summary or not self.boundary:
            return False
        follows = summary.get("parentUuid") in (self.boundary.get("uuid", ""), *self.preserved_uuids)
        anchors = summary.get("uuid", "") == self._anchor
        return self.is_open or follows or anchors or bool(summary.get("summarizeMetadata"))

    @property
    def _anchor(self) -> object:
        """The record that the preserved ones follow."""
        kept = as_dict(self.metadata.get("preservedMessages") or self.metadata.get("preservedSegment"))
        return kept.get("anchorUuid")

    @property
    def request(self) -> str:
        """What the user asked it to keep, where its own records say so."""
        partial = as_dict(self.summary.get("summarizeMetadata"))
        return as_text(self.metadata.get("userContext") or partial.get("userContext"))

    @property
    def metadata(self) -> Json:
        """The boundary's `compactMetadata`."""
        return as_dict(self.boundary.get("compactMetadata"))

    @cached_property
    def preserved_uuids(self) -> Collection[str]:
        """The records that the boundary lists as preserved, in order."""
        listed = as_list(as_dict(self.metadata.get("preservedMessages")).get("uuids"))
        return dict.fromkeys(filter(None, map(as_text, listed)))

    @property
    def preserved_segment(self) -> tuple[str, str]:
        """The first and the last record of the preserved run, where there is no list."""
        segment = as_dict(self.metadata.get("preservedSegment"))
        return as_text(segment.get("headUuid")), as_text(segment.get("tailUuid"))

    @property
    def ends(self) -> list[str]:
        """The records that may have been the last in the context, the likeliest first."""
        if self._anchor == self.boundary.get("uuid", ""):
            # "Summarize from here" points at the end of what it keeps, and what it drops comes after that.
            return []
        return [as_text(self.boundary.get("logicalParentUuid")), self.preserved_segment[1]]

    def compaction(self, number: int) -> Compaction:
        """The compaction as reports show it."""
        # Forks renumber uuids, so the key is made of what a copy keeps.
        summary = content_text(as_dict(self.summary.get("message")).get("content"))
        tokens = as_count(self.metadata.get("preTokens"))
        return Compaction(
            number=number,
            line=self.line,
            time=parse_time(self.timestamp),
            trigger=one_line(clean(as_text(self.metadata.get("trigger"))), 20) or None,
            key=compaction_key(f"{self.timestamp}\n{summary or tokens}"),
            version=one_line(clean(self.version), 20) or None,
            tokens_before=tokens,
        )
