"""The span of time that a survey covers."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, Self

from compactaudit.errors import CompactAuditError

_AGE = re.compile(r"(\d{1,4})([hdw])")
_HOURS = {"h": 1, "d": 24, "w": 24 * 7}


class Period(NamedTuple):
    """Both ends are included, and either may be open."""

    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def parse(cls, since: str | None, until: str | None) -> Self:
        """Read each end as a date, a time or an age. A date stands for its whole day, in UTC as reports are."""
        period = cls(_moment("--since", since, datetime.min), _moment("--until", until, datetime.max))
        if period.since and period.until and period.since > period.until:
            raise CompactAuditError(f"--since {since} is after --until {until}. Swap them.")
        return period

    def holds(self, time: datetime | None) -> bool:
        """Whether a time is inside. An unknown time is inside only when both ends are open."""
        if time is None:
            return not any(self)
        return (self.since or time) <= time <= (self.until or time)


def _moment(option: str, text: str | None, edge: datetime) -> datetime | None:
    if text is None:
        return None
    if age := _AGE.fullmatch(text):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * _HOURS[age[2]])
    try:
        is_day = len(text) <= len("2026-03-02")
        moment = datetime.combine(date.fromisoformat(text), edge.time()) if is_day else datetime.fromisoformat(text)
    except ValueError as error:
        raise CompactAuditError(
            f"{option} takes a date (2026-03-02), a time (2026-03-02T14:00) or an age (30d), not '{text}'."
        ) from error
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
