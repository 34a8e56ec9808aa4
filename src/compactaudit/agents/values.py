"""Typed access to JSON that may be malformed anywhere."""

from hashlib import blake2b
from typing import Any

Json = dict[str, Any]


def as_dict(value: object) -> Json:
    """The value if it is an object, else an empty one."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """The value if it is an array, else an empty one."""
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    """The value if it is a string, else an empty one."""
    return value if isinstance(value, str) else ""


def as_count(value: object) -> int | None:
    """The value if it is a whole number that could be a count."""
    return value if type(value) is int and 0 <= value < 2**53 else None


def content_text(content: object) -> str:
    """The text of message content, which is a string or a list of blocks. Images are left out."""
    if isinstance(content, str):
        return content
    return "\n".join(as_text(part) or as_text(as_dict(part).get("text")) for part in as_list(content))


def strings_in(value: object) -> list[str]:
    """Every string inside a value, in an order that does not depend on how its keys were saved."""
    found: list[str] = []
    stack = [value]
    while stack:
        top = stack.pop()
        if isinstance(top, str):
            found.append(top)
        elif isinstance(top, dict):
            stack.extend([top[key] for key in sorted(top, reverse=True)])
        elif isinstance(top, list):
            stack.extend(reversed(top))
    return found


def compaction_key(identity: str) -> str:
    """The key that stored labels are filed under. Changing it would orphan them."""
    return blake2b(identity.encode(), digest_size=10).hexdigest()
