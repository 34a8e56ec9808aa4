"""Small changes to the shape of a text."""

from collections.abc import Sequence


def lowered(text: str) -> str:
    """A text in lower case, with every character in its place."""
    return text.replace("İ", "I").lower()


def one_line(text: str, limit: int) -> str:
    """Put already clean text on one line of at most `limit` characters."""
    flat = " ".join(text[: limit * 8].split())
    return flat if len(flat) <= limit else flat[: limit - 1].rstrip() + "…"


def first_few(things: Sequence[object], limit: int) -> str:
    """Up to `limit` things with commas between them, and a mark if there are more."""
    return ", ".join(map(str, things[:limit])) + (", …" if len(things) > limit else "")
