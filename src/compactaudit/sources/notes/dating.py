"""Says whether an unversioned note's text was there at a given time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import Enum, auto

from compactaudit.text.markdown import frontmatter

_CREATED = re.compile(
    r"^[ \t]*(?:created|date)(?:_at|_on)?:[ \t]*[\"']?"
    r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?",
    re.MULTILINE | re.IGNORECASE,
)
_LONGEST_FRONTMATTER = 20_000
_EARLIEST_ZONE = timedelta(hours=14)
"""A time with no zone, or a bare date, could be anywhere in the world."""


class Age(Enum):
    """How a note's text stands to a moment."""

    THERE = auto()
    LATER = auto()
    UNKNOWN = auto()


def age_of(data: bytes, modified: datetime, moment: datetime) -> tuple[Age, datetime]:
    """Whether a file's present text was there at a moment, and the time that says so.

    A file changed since may have had the text before, or not. Its frontmatter cannot show that it had, because people
    add to a note and leave its dates alone. It can show only that the whole note is later.
    """
    created, earliest = min(_creation_times(data), default=(moment, moment))
    if earliest > moment:
        return (Age.LATER, created) if modified > moment else (Age.UNKNOWN, modified)
    return Age.THERE if modified <= moment else Age.UNKNOWN, modified


def _creation_times(data: bytes) -> Iterator[tuple[datetime, datetime]]:
    """Each time at which a note's frontmatter says that it was made, and the earliest that this could mean."""
    if b"---" in data[:8]:
        stated = frontmatter(data[:_LONGEST_FRONTMATTER].decode(errors="replace")).text
        for day, clock, zone in _CREATED.findall(stated):
            with suppress(ValueError, OverflowError):
                time = datetime.fromisoformat(f"{day}T{clock or '00:00'}{zone or 'Z'}").astimezone(UTC)
                yield time, time if zone else time - _EARLIEST_ZONE
