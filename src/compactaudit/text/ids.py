"""Item ids."""

from base64 import b32encode
from hashlib import blake2b


def item_id(canonical: str) -> str:
    """The id of a canonical text. Stored labels are filed under it, so it must never change.

    It starts with a letter, which keeps spreadsheets from reading it as a number or a date.
    """
    return "k" + b32encode(blake2b(canonical.encode(), digest_size=5).digest())[:7].decode().lower()
