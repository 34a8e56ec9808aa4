"""Files of invented statements, each with summaries that keep it and that lose it."""

from pathlib import Path
from typing import NamedTuple

from compactaudit.model import Kind, Speaker


class Invented(NamedTuple):
    """A line such as `rule Never push.` or `a-none Let me look.`, with the `+` and `-` lines under it."""

    speaker: Speaker
    """The assistant where the kind begins with `a-`."""
    kind: Kind | None
    text: str
    keeps: dict[str, bool]
    """Whether each wording keeps it."""


def read_invented(path: Path) -> list[Invented]:
    """The entries of a file, in order."""
    entries: list[Invented] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark in ("+", "-"):
            entries[-1].keeps[text] = mark == "+"
        elif mark not in ("", "#"):
            speaker, kind = Speaker.ASSISTANT if mark.startswith("a-") else Speaker.USER, mark.removeprefix("a-")
            entries.append(Invented(speaker, None if kind == "none" else Kind(kind), text, {}))
    return entries


def summary_with(wording: str) -> str:
    """A short summary that has a wording among other things."""
    return f"1. The cart page was slow, and now loads at once.\n2. Notes:\n   - {wording}\n3. Next is the invoice page."
