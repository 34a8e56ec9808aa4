"""What is said of a session that is, wholly or in part, in a form that no reader knows."""

from collections.abc import Collection
from pathlib import Path

from compactaudit.agents.interface import UnknownFormatError
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_LENGTH = 100


def unknown_format(path: Path, agent: str, detail: str) -> UnknownFormatError:
    """The error for a format that is unknown or newer."""
    return UnknownFormatError(
        f"{path} was written by {agent} in a format that compactaudit does not know "
        f"({one_line(clean(detail), _LENGTH)}). Look for a newer compactaudit."
    )


def skipped_warnings(kinds: Collection[str]) -> list[str]:
    """A warning that names the kinds of record which were skipped, if there were any."""
    return [f"Skipped records of a kind that compactaudit does not know: {listed(kinds)}."] if kinds else []


def listed(kinds: Collection[str]) -> str:
    """Some kinds of record, in a few words."""
    return one_line(clean(", ".join(sorted(kinds))), _LENGTH)
