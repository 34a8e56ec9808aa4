"""Says whether an unversioned note's text was there at a given time."""

import re
from datetime import UTC, datetime, timedelta
from enum import Enum, auto

_FRONTMATTER = re.compile(rb"(?:\xef\xbb\xbf)?---[ \t]*\r?\n(.{0,8000}?)\n---", re.DOTALL)
_DATE = re.compile(
    rb"^[ \t]*(created|date|updated|modified|last_?(?:verified|updated|modified))(?:_at|_on)?:[ \t]*[\"']?"
    rb"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?",
    re.MULTILINE | re.IGNORECASE,
)
# A time with no zone, or a bare date, could be anywhere in the world.
_EARLIEST_ZONE, _LATEST_ZONE = timedelta(hours=14), timedelta(hours=12)


class Age(Enum):
    """How a note's text stands to a moment."""

    THERE = auto()
    LATER = auto()
    UNKNOWN = auto()


def stated_times(data: bytes) -> list[tuple[datetime, datetime, datetime]]:
    """For each date in a note's frontmatter: the earliest that it could mean, the date itself, and the latest."""
    frontmatter = _FRONTMATTER.match(data)
    times = []
    for _, day, clock, zone in _DATE.findall(frontmatter[1]) if frontmatter else ():
        try:
            stated = datetime.fromisoformat((day + b"T" + (clock or b"00:00") + (zone or b"Z")).decode()).astimezone(
                UTC
            )
            last = stated + (timedelta(0) if clock else timedelta(days=1))
            times.append((stated, stated, stated) if zone else (stated - _EARLIEST_ZONE, stated, last + _LATEST_ZONE))
        except (ValueError, OverflowError):
            continue
    return sorted(times)


def age_of(data: bytes, modified: datetime, moment: datetime) -> tuple[Age, datetime]:
    """Whether a file's present text was there at a moment, and the time that says so.

    A file changed since may well have had the text before, so its time alone cannot show that the text is later.
    """
    stated = stated_times(data)
    if stated and stated[0][0] > moment:
        return Age.LATER, stated[0][1]
    if modified <= moment:
        return Age.THERE, modified
    if stated and all(latest <= moment for _, _, latest in stated):
        return Age.THERE, stated[-1][1]
    return Age.UNKNOWN, modified
