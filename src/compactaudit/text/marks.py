"""The marks by which our own reports are known, whichever release wrote them."""

import re

MADE_BY = "Made by compactaudit"

_DATA_START = re.compile(
    rb'\{\s*(?:"\w+": \d+,\s*)?"generator": "compactaudit"'
    rb'|<!doctype html>.{0,1000}<meta name="generator" content="compactaudit">'
    rb"|id,compaction,label,comment,|session,project,number,line,time,trigger,key,",
    re.DOTALL,
)
_TEXT_TITLE = re.compile(rb"^compactaudit (?:audit|survey|trace|replay): ", re.MULTILINE)
_MARKS_ANYWHERE = (
    b'"generator": "compactaudit"',
    b'<meta name="generator" content="compactaudit">',
    b"id,compaction,label,comment,",
    f"{MADE_BY}. Every fate".encode(),
    b"\nWhere it looked (as of",
)


def is_data_report(data: bytes) -> bool:
    """Whether a file is, from its first byte, a report of ours in JSON, HTML or CSV."""
    return bool(_DATA_START.match(data.removeprefix(b"\xef\xbb\xbf")))


def is_report(data: bytes) -> bool:
    """Whether a file is a report of ours in any format, or has one pasted into it."""
    if is_data_report(data) or any(mark in data for mark in _MARKS_ANYWHERE):
        return True
    return b"compactaudit " in data and bool(_TEXT_TITLE.search(data))
