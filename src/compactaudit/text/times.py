"""Timestamps."""

from datetime import UTC, datetime


def parse_time(stamp: str | None) -> datetime | None:
    """An ISO timestamp in UTC, which is also assumed when it names no zone."""
    try:
        time = datetime.fromisoformat(stamp or "")
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def stamp(time: datetime, precision: str = "seconds") -> str:
    """A time as an ISO timestamp in UTC."""
    return time.astimezone(UTC).isoformat(timespec=precision).replace("+00:00", "Z")
