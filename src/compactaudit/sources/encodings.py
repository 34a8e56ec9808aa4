"""Tells text from binary data, and brings text to UTF-8."""

import codecs

_SNIFFED_BYTES = 8000
_MOST_STRAY_NULS = 3
_CONTROLS = bytes([*range(1, 9), *range(14, 27), 0xC0, 0xC1, *range(0xF5, 0x100)])
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def as_text(data: bytes) -> bytes | None:
    """A file's contents with UTF-16 and UTF-32 turned into UTF-8, or `None` if it is binary."""
    if encoding := _wide_encoding(data[:_SNIFFED_BYTES]):
        data = recoded(data, encoding)
    head = data[:_SNIFFED_BYTES]
    # Source code may hold a stray NUL. Binary data has other control bytes beside it.
    is_binary = b"\0" in head and (head.count(0) > _MOST_STRAY_NULS or len(head.translate(None, _CONTROLS)) < len(head))
    return None if is_binary else data


def recoded(data: bytes, encoding: str) -> bytes:
    """Text in UTF-8. An encoding that is not known leaves it as it is."""
    try:
        return data.decode(encoding, errors="replace").encode(errors="replace")
    except (LookupError, ValueError):
        return data


def _wide_encoding(head: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None):
        return marked
    if b"\0" not in head:
        return None
    # Without a mark, UTF-16 shows by a zero beside most letters, and always on the same side.
    n_even, n_odd = head[::2].count(0), head[1::2].count(0)
    if max(n_even, n_odd) * 4 > len(head) and min(n_even, n_odd) * 100 < len(head):
        return "utf-16-be" if n_even > n_odd else "utf-16-le"
    return None
