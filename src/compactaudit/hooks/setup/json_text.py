"""Edits JSON as text, so that every byte that an edit does not concern stays as it was.

A place in the document is a tuple of keys and indexes. Each function takes valid JSON and returns valid JSON.
"""

import json
import re
from typing import NamedTuple

Place = tuple[str | int, ...]

_DECODER = json.JSONDecoder()
_VALUE_START = re.compile(r"[^ \t\r\n,:]")
_INDENT = re.compile(r"\n([ \t]+)\S")
_MARGIN = re.compile(r"[ \t]*")


class _Member(NamedTuple):
    key: str | int
    start: int
    """Where its key starts, or in an array its value."""
    value_start: int
    end: int


def source(text: str, place: Place) -> str:
    """The value at a place, as it is written."""
    member = _find(text, place)
    return text[member.value_start : member.end]


def replaced(text: str, place: Place, new_source: str) -> str:
    """The document with the value at a place written anew."""
    member = _find(text, place)
    return text[: member.value_start] + new_source + text[member.end :]


def appended(text: str, place: Place, value: object, key: str | None = None) -> str:
    """The document with a last member added to an array, or with `key` to an object, laid out like the rest."""
    container = _find(text, place)
    members = _members(text, container.value_start)
    newline = "\r\n" if "\r\n" in text else "\n"
    indent = found[1] if (found := _INDENT.search(text)) else "  "
    outer = _margin(text, container.value_start)
    own_line = members and "\n" in text[container.value_start : members[-1].start]
    inner = _margin(text, members[-1].start) if own_line else outer + indent
    label = "" if key is None else f"{json.dumps(key)}: "
    written = ("\n" + label + json.dumps(value, indent=indent)).replace("\n", newline + inner)
    if members:
        return f"{text[: members[-1].end]},{written}{text[members[-1].end :]}"
    return text[: container.value_start + 1] + written + newline + outer + text[container.end - 1 :]


def removed(text: str, place: Place) -> str:
    """The document without the member at a place. This undoes `appended`."""
    container = _find(text, place[:-1])
    members = _members(text, container.value_start)
    index = members.index(_find(text, place))
    if index:
        return text[: members[index - 1].end] + text[members[index].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    return text[: container.value_start + 1] + text[container.end - 1 :]


def _find(text: str, place: Place) -> _Member:
    start = _next_value(text, 0)
    member = _Member(key="", start=start, value_start=start, end=len(text.rstrip()))
    for key in place:
        # Of two equal keys the last counts, as it does for a parser.
        member = {each.key: each for each in _members(text, member.value_start)}[key]
    return member


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _next_value(text, opening + 1)
    while text[start] not in "]}":
        key, value_start = len(members), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _next_value(text, key_end)
        _, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(key, start, value_start, end))
        start = _next_value(text, end)
    return members


def _next_value(text: str, position: int) -> int:
    found = _VALUE_START.search(text, position)
    return found.start() if found else len(text)


def _margin(text: str, position: int) -> str:
    """The indentation of the line that a position is on."""
    found = _MARGIN.match(text, text.rfind("\n", 0, position) + 1)
    return found[0] if found else ""
