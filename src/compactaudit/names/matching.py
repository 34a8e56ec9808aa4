"""A name, and the rules for finding it in a text. Names match as wholes and never fuzzily."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from compactaudit.model import Kind
from compactaudit.text.haystack import Haystack, Match
from compactaudit.text.paths import ends_with, parts_of
from compactaudit.text.words import FUNCTION_WORDS, fold, is_everyday, name_parts

QUALIFIER = re.compile(r"\.|::|->|#")
NUMBERED = re.compile(r"(?i)(?:[\w.-]+/[\w.-]+#|(?:pr|issue|mr|pull request) ?#?|#)(\d+)")
_SEPARATOR = re.compile(r"[_\s-]")
_HEX_RUN = re.compile(r"[0-9a-f]+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PATH_BEFORE = re.compile(r"(?:[/\\]+[\w.@~+<>{}$*\[\]-]+)*")
_OTHER_ENDING = re.compile(r"\.(?!(?:[cm]?[jt]sx?|py|rb|rs|vue|svelte)\b)\w")
_MARKUP = re.compile(r"^(?:<\w+>(?=[\w.])|[*\[@<{+]+(?=[\w./])|\w*[^\x00-\u0dff](?=[A-Za-z.]))")
_OWNER_BEFORE = re.compile(r"(?:\.|::|>-|#)(\w+)")
"""Matched against reversed text, as `_PATH_BEFORE` is."""
_DEFINES_A_FLAG = re.compile(r"(?:flag|option|arg|long)[^\n]*$")
_TRACKER_BEFORE = re.compile(r"(?:\b(?:pr|mr|issue|request)(?:[ -]| ?#)|\b(?:closes|fixes) #|\(#|/(?:pull|issues)/)$")
_COLOUR_BEFORE = re.compile(r"(?:colou?r|background|fill|stroke|solid)\W{1,3}#$")
_QUOTES = ("`", "'", '"')
_NEARBY_CHARACTERS = {"prose": 400, "code": 3000}


class Reach(IntEnum):
    """How loosely a place may hold a name. A big history holds almost any pair of words, so it gets the least."""

    EXACT = 0
    """Anywhere in git: a distinctive name in its exact spelling."""
    NEAR = 1
    """A file that the session touched, or a commit made while it ran: any case style, and plain words."""
    NOTES = 2
    """Spelled out as words too. An everyday word must be written as code."""
    PROSE = 3
    """The context after the compaction: all of these."""


_PATH_PARTS_NEEDED = {Reach.EXACT: 3, Reach.NEAR: 2}


def canonical(text: str, kind: Kind) -> str:
    """The text that all spellings of a name share. Ids are made from it."""
    match kind:
        case Kind.PATH:
            return "/".join(parts_of(text))
        case Kind.COMMIT:
            return text[:7].lower()
        case Kind.VERSION:
            return text.lower().removeprefix("v")
        case Kind.URL:
            return text.partition("://")[2].removeprefix("www.").rstrip("/") or text
        case Kind.REFERENCE:
            numbered = NUMBERED.fullmatch(text)
            return f"#{numbered[1]}" if numbered and "/" not in text else text.removeprefix("origin/").lower()
        case Kind.FLAG:
            return "--" + "".join(name_parts(text))
    return ".".join([_SEPARATOR.sub("", part) for part in QUALIFIER.split(text.lower())]) or text


@dataclass(frozen=True)
class Name:
    """One thing, however it was spelled."""

    kind: Kind
    spellings: tuple[str, ...]
    """The main one first."""
    full: tuple[str, ...] = ()
    """All that is known of a path's components."""
    n_telling: int = 1
    """How many of its last components tell a path from the others in its conversation."""

    @classmethod
    def parse(cls, text: str, kind: Kind) -> "Name":
        """A name that is known by this one spelling."""
        return cls(kind, (text,), parts_of(text) if kind is Kind.PATH else ())

    @property
    def text(self) -> str:
        """The main spelling."""
        return self.spellings[0]

    @cached_property
    def core(self) -> str:
        """The part that any text holding the name has, in some case style."""
        if self.kind is Kind.PATH:
            return self.full[-1] if self.full else self.text
        if self.kind is Kind.IDENTIFIER:
            return self.text[:8] if _UUID.fullmatch(self.text) else QUALIFIER.split(self.text)[-1] or self.text
        if self.kind is Kind.REFERENCE and (numbered := NUMBERED.fullmatch(self.text)):
            return numbered[1]
        if self.kind is Kind.CONCEPT:
            return self.text.removesuffix("s") if " " in self.text else self.text
        return self.text if self.kind is Kind.FLAG else canonical(self.text, self.kind)

    @cached_property
    def owner(self) -> str:
        """What a qualified identifier's last part belongs to. Empty for any other name."""
        parts = QUALIFIER.split(self.text) if self.kind is Kind.IDENTIFIER else []
        return parts[-2] if len(parts) > 1 and parts[-1] else ""

    @cached_property
    def is_located_file(self) -> bool:
        """Whether it is a file of the project whose whole path is known."""
        return "." in self.core and len(self.full) > len(parts_of(self.text))

    @cached_property
    def stands_apart(self) -> bool:
        """Whether `core` can hold the name without its owner just before it, as in a definition.

        A type's name then stands nearby. A package's or a variable's may not, so the last part must be distinctive.
        """
        return not self.owner or self.owner[0].isupper() or not _is_plain(self.core)

    @cached_property
    def anchors(self) -> frozenset[bytes]:
        """Any text that holds the name has one of these once it is folded."""
        core = self.core if self.stands_apart else self.owner + self.core
        cased = [core] if core.isascii() else [core, core.lower(), core.title(), *self.spellings]
        return frozenset([fold(each.encode()) for each in cased]) - {b""}

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is made of everyday words that unrelated text could have by chance."""
        if self.kind is Kind.PATH:
            return len(self.full) == 1 and self.text.endswith("/")
        if self.kind is Kind.VERSION:
            return self.core.count(".") < 2
        return self.kind in (Kind.IDENTIFIER, Kind.CONCEPT) and _is_plain(self.text)

    def find(self, haystack: Haystack, reach: Reach) -> Match | None:
        """The first place that holds the name, an exact spelling for choice."""
        match = self._find_as_written(haystack, reach)
        if match or reach < Reach.NOTES or not haystack.spelled_out.text:
            return match
        match = self._find_as_written(haystack.spelled_out, reach)
        return match and haystack.abbreviation_of(match)

    def _find_as_written(self, haystack: Haystack, reach: Reach) -> Match | None:
        if reach is Reach.EXACT and self.is_plain:
            # Everyday words are no coincidence when they are set off as a command.
            quoted = _literal(haystack, self.text, "-") if " " in self.text else ()
            return next((match for match in quoted if haystack.text[match.start - 1 : match.start] in _QUOTES), None)
        if reach is Reach.PROSE and self.anchors and not any(anchor in haystack.folded for anchor in self.anchors):
            return None
        return next(_FINDERS.get(self.kind, _find_identifier)(self, haystack, reach), None)


@lru_cache(maxsize=1 << 12)
def _is_plain(text: str) -> bool:
    return all(
        word.isalpha() and len(name_parts(word)) == 1 and (len(word) < 4 - word.isupper() or is_everyday(word))
        for word in text.split()
    )


def _literal(haystack: Haystack, needle: str, joiners: str, exact: bool = True) -> Iterator[Match]:
    for start in haystack.wholes(needle if exact else needle.lower(), any_case=not exact, joiners=joiners):
        yield Match(start, start + len(needle), exact)


def _find_word(spellings: tuple[str, ...], haystack: Haystack, reach: Reach) -> Iterator[Match]:
    """An unqualified identifier or a concept."""
    text = spellings[0]
    parts = name_parts(text)
    everyday = len(parts) == 1 and _is_plain(text)
    for spelling in spellings:
        if reach is Reach.EXACT and _is_plain(spelling):
            continue
        for match in _literal(haystack, spelling, "-" if "-" in spelling or (everyday and spelling.islower()) else ""):
            if not (everyday and reach is Reach.NOTES) or _written_as_code(haystack, match):
                yield match
    if reach is Reach.EXACT or (everyday and reach is not Reach.NEAR):
        return
    forms = ["".join(parts), "_".join(parts), "-".join(parts), text.lower()]
    if " " in text or (reach >= Reach.NOTES and not FUNCTION_WORDS.intersection(parts)):
        words = " ".join(parts)
        forms += [words, words + "s", words + "es", words.removesuffix("s")] if " " in text else [words]
    for form in dict.fromkeys(forms):
        yield from _literal(haystack, form, "-" if "-" in form else "", exact=False)


def _written_as_code(haystack: Haystack, match: Match) -> bool:
    word = haystack.text[match.start : match.end]
    return (
        word.isupper()
        or haystack.text[match.start - 1 : match.start] == "`"
        or haystack.text.startswith("(", match.end)
    )


def _find_identifier(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    if not name.owner:
        yield from _find_word(name.spellings, haystack, reach)
        if name.core != name.text and reach is not Reach.EXACT:
            # A UUID is shortened to its first group, as a hash is.
            yield from _literal(haystack, name.core, "-", exact=False)
        return
    owner, last = name.owner, name.core
    for spelling in name.spellings:
        yield from _literal(haystack, spelling, "")
    text, key = (haystack.text, str) if reach is Reach.EXACT else (haystack.lower, str.lower)
    for start in haystack.wholes(key(last), any_case=reach is not Reach.EXACT):
        written = _OWNER_BEFORE.match(text[max(start - len(owner) - 3, 0) : start][::-1])
        if written and written[1][::-1] == key(owner):
            yield Match(start - written.end(), start + len(last), False)
    if not name.stands_apart or (reach is Reach.EXACT and _is_plain(last) and _is_plain(owner)):
        return
    distinctive, is_type = not _is_plain(last), owner[0].isupper()
    owners = list(haystack.wholes(owner)) if is_type else []
    distance = _NEARBY_CHARACTERS["prose" if reach >= Reach.NOTES else "code"]
    for match in _find_word((last,), haystack, reach if distinctive else Reach.NEAR) if owners or not is_type else ():
        is_near = not is_type or any(match.start - distance <= at <= match.end + 200 for at in owners)
        if is_near and (distinctive or match.exact) and not _has_other_owner(haystack.text, match.start, owner):
            yield match._replace(exact=False)


def _has_other_owner(text: str, at: int, owner: str) -> bool:
    written = _OWNER_BEFORE.match(text[max(at - 80, 0) : at][::-1])
    other = written[1][::-1].lower() if written else ""
    return (
        len(other) > 2
        and other not in ("self", "this", "cls")
        and other not in owner.lower()
        and owner.lower() not in other
    )


def _find_flag(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    for spelling in name.spellings:
        yield from _literal(haystack, spelling, "-")
    bare = name.text.lstrip("-")
    compound = len(name_parts(bare)) > 1
    if compound or reach is Reach.NEAR:
        # Option parsers are often given a flag's name as a string, without its dashes.
        for quote in "\"'`":
            for match in _literal(haystack, quote + bare + quote, "", exact=False):
                if compound or _DEFINES_A_FLAG.search(haystack.lower[max(match.start - 60, 0) : match.start]):
                    yield match
    if compound and reach is not Reach.EXACT:
        yield from (match._replace(exact=False) for match in _find_word((bare,), haystack, Reach.NEAR))


def _find_commit(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    longest, text = max(name.spellings, key=len).lower(), haystack.text
    start = text.find(name.core)
    while start >= 0:
        run = _HEX_RUN.match(text, start)
        if run and not text[start - 1 : start].isalnum() and (longest.startswith(run[0]) or run[0].startswith(longest)):
            yield Match(start, run.end(), run[0] in name.spellings)
        start = text.find(name.core, start + 1)


def _find_version(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    for spelling in dict.fromkeys([*name.spellings, name.core, "v" + name.core]):
        for match in _literal(haystack, spelling, "."):
            if not re.match(r"-(?:alpha|beta|rc|pre|dev)", haystack.text[match.end : match.end + 6]):
                yield match._replace(exact=spelling in name.spellings)


def _find_url(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    for match in _literal(haystack, name.core, "-"):
        if not re.match(r"[/.]\w", haystack.text[match.end : match.end + 2]):
            yield match


def _find_reference(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    if not NUMBERED.fullmatch(name.text):
        for exact, spelling in [*((True, each) for each in name.spellings), (False, name.core)]:
            yield from _literal(haystack, spelling, "-" if "/" in spelling else "", exact)
        return
    for match in _literal(haystack, name.core, "."):
        before = haystack.lower[max(match.start - 16, 0) : match.start]
        colour_or_entity = _COLOUR_BEFORE.search(before) or (
            before.endswith((": #", ":#", "&#")) and haystack.text.startswith(";", match.end)
        )
        # A lone digit after "#" is as often a point in a list.
        is_marked = before.endswith("#") and (len(name.core) > 1 or reach is Reach.PROSE)
        if (is_marked or _TRACKER_BEFORE.search(before)) and not colour_or_entity:
            exact = haystack.text.endswith(name.spellings, 0, match.end)
            yield Match(match.start - before.endswith("#"), match.end, exact)


def _find_path(name: Name, haystack: Haystack, reach: Reach) -> Iterator[Match]:
    own, text = parts_of(name.text), haystack.text
    for spelling in name.spellings if " " in name.text or not own else ():
        yield from _literal(haystack, spelling, "-")
    is_folder = name.text.endswith("/") or "." not in name.core
    # In code, a path's last parts alone may well belong to another file.
    n_needed = max(
        name.n_telling, min(len(own), _PATH_PARTS_NEEDED.get(reach, 1 + (is_folder and reach is Reach.NOTES)))
    )
    # A module is imported, and spoken of, without its file's ending.
    may_be_module = len(own) > 1 and "." not in name.core and not name.text.endswith("/")
    for start in haystack.wholes(name.core, joiners="-" if may_be_module else "-.") if own else ():
        end = start + len(name.core)
        if may_be_module and _OTHER_ENDING.match(text, end):
            continue
        leading = _PATH_BEFORE.match(text[max(start - 400, 0) : start][::-1])
        written = (leading[0][::-1] if leading else "") + name.core
        if parts_of(written)[0] not in name.full:
            written = _MARKUP.sub("", written)
        seen = parts_of(written)
        looks_like_a_path = len(seen) > 1 or text[start - 1 : start] == "/" or text[end : end + 1] in ("/", "\\", "`")
        if is_folder and not looks_like_a_path and _is_plain(name.core):
            continue
        if (len(seen) >= n_needed and ends_with(name.full, seen)) or (
            ends_with(seen, own) and (len(own) > 1 or len(name.full) == 1)
        ):
            yield Match(end - len(written), end, any(written.endswith(each.rstrip("/")) for each in name.spellings))


_FINDERS = {
    Kind.PATH: _find_path,
    Kind.FLAG: _find_flag,
    Kind.COMMIT: _find_commit,
    Kind.VERSION: _find_version,
    Kind.URL: _find_url,
    Kind.REFERENCE: _find_reference,
}
