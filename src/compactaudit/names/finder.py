"""Turns mentions into names: one for each thing, however it was spelled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from compactaudit.conversation.types import Block
from compactaudit.model import Kind, Scope, Speaker
from compactaudit.names.doubts import is_borne_out
from compactaudit.names.matching import Name, canonical
from compactaudit.names.mentions import Mention, Setting, find_mentions
from compactaudit.names.origins import first_said
from compactaudit.names.paths import PathBook
from compactaudit.names.tokens import Found
from compactaudit.names.weights import weight_of
from compactaudit.text.haystack import around
from compactaudit.text.paths import is_scratch
from compactaudit.text.sentences import Cut, sentences

_QUOTE_LENGTH = 240
_LONGEST_LINE = 1000
_TRACKER_LINK = re.compile(r"/(?:pull|issues|merge_requests)/(\d+)$")
_SPEAKER_ORDER = {Speaker.USER: 0, Speaker.ASSISTANT: 1, Speaker.SUMMARY: 2, Speaker.TOOL: 3}

_Group = dict[Found, list[Mention]]
"""The spellings of one name, each with its mentions."""


class Named(NamedTuple):
    """A name, and where it was said."""

    name: Name
    canonical: str
    speaker: Speaker
    """Whoever said it first."""
    lines: tuple[int, ...]
    quote: str
    weight: float
    quote_line: int | None = None
    """The line on which the speaker said the quote."""


class _Use(NamedTuple):
    """One mention of one spelling."""

    mention: Mention
    spelling: str


def find_names(
    blocks: Sequence[Block],
    scope: Scope,
    cwds: Sequence[str] = (),
    branches: Iterable[str] = (),
    earlier: Sequence[Block] = (),
) -> list[Named]:
    """The names in a conversation whose prose is already masked.

    `cwds` are its working folders. `earlier` is what a summary among the blocks stands for.
    """
    mentions = find_mentions(blocks, scope, cwds)
    for branch in filter(None, branches):
        for found in _readings_of_branch(branch):
            if found in mentions:
                mentions.setdefault(Found(Kind.REFERENCE, branch), []).extend(mentions.pop(found))
    _join_inflections(mentions)
    _join_links(mentions)
    paths = {found.text: each for found, each in mentions.items() if found.kind is Kind.PATH and found.sure}
    book = PathBook({text: _by_tools_alone(each) for text, each in paths.items()}, cwds)
    groups: dict[str, _Group] = {}
    for found, each in mentions.items():
        if found.kind is not Kind.PATH:
            groups.setdefault(canonical(found.text, found.kind), {})[found] = each
        elif (found.sure or book.knows(found.text)) and not (_by_tools_alone(each) and is_scratch(found.text, cwds)):
            groups.setdefault(book.key(found.text), {}).setdefault(found._replace(sure=True), []).extend(each)
    groups = {key: group for key, group in groups.items() if key and is_borne_out(group)}
    origins = first_said(_carried_spellings(groups.values()), earlier)
    return [_named(key, group, book, origins) for key, group in groups.items()]


def _readings_of_branch(branch: str) -> list[Found]:
    kinds = (Kind.PATH, Kind.IDENTIFIER)
    return [
        Found(Kind.REFERENCE, branch, sure=False),
        *(Found(kind, branch, sure) for kind in kinds for sure in (True, False)),
    ]


def _by_tools_alone(mentions: Sequence[Mention]) -> bool:
    return all(mention.setting is Setting.TOOL for mention in mentions)


def _join_inflections(mentions: _Group) -> None:
    """Prose makes a plural of a name, or starts a sentence with a file. Neither is a second name."""
    for found in list(mentions):
        text = found.text
        if found.kind is Kind.PATH and text[0].isupper() and "/" not in text:
            plain = found._replace(text=text[0].lower() + text[1:])
        elif text.endswith("s") and found.kind in (Kind.IDENTIFIER, Kind.CONCEPT):
            plain = found._replace(text=text[:-1])
        else:
            continue
        if plain in mentions and all(_is_bare_word(text, mention) for mention in mentions[found]):
            mentions[plain] += mentions.pop(found)


def _join_links(mentions: _Group) -> None:
    """The link to an issue or a pull request is the same thing as its number, where the conversation has both."""
    numbered = {canonical(each.text, each.kind): each for each in reversed(mentions) if each.kind is Kind.REFERENCE}
    links: dict[str, list[Found]] = {}
    for found in mentions:
        if found.kind is Kind.URL and (link := _TRACKER_LINK.search(found.text)):
            links.setdefault(f"#{link[1]}", []).append(found)
    for number, (link_to_it, *others) in links.items():
        if number in numbered and not others:
            mentions[numbered[number]] += mentions.pop(link_to_it)


def _is_bare_word(text: str, mention: Mention) -> bool:
    return (
        mention.setting is Setting.PROSE
        and f"`{text}" not in mention.text
        and f"{text}`" not in mention.text
        and f"{text}(" not in mention.text
    )


def _carried_spellings(groups: Iterable[_Group]) -> Iterator[str]:
    for group in groups:
        if any(mention.speaker is Speaker.SUMMARY for mentions in group.values() for mention in mentions):
            yield from (found.text for found in group)


def _named(key: str, group: _Group, book: PathBook, origins: dict[str, Mention]) -> Named:
    def standing(found: Found) -> tuple[bool, bool, int]:
        said = sum(mention.setting is not Setting.TOOL for mention in group[found])
        return not said, not found.sure, -said

    ranked = sorted(group, key=standing) if len(group) > 1 else list(group)
    kind, spellings = ranked[0].kind, [found.text for found in ranked]
    name = book.name(key, spellings) if kind is Kind.PATH else Name(kind, tuple(dict.fromkeys(spellings)))
    uses = [_Use(mention, found.text) for found in ranked for mention in group[found]]
    lines = {use.mention.line for use in uses}
    telling = min(uses, key=_telling_order)
    sentence = quote(telling.mention.text, telling.spelling)
    credited = _credited(uses + [_Use(origins[each], each) for each in spellings if each in origins]) or telling
    return Named(
        name=name,
        canonical=key,
        speaker=credited.mention.speaker,
        lines=tuple(sorted({*lines, credited.mention.line})),
        quote=sentence if credited is telling else quote(credited.mention.text, credited.spelling),
        weight=weight_of(name, telling.mention, sentence, len(lines)),
        quote_line=credited.mention.line,
    )


def _telling_order(use: _Use) -> tuple[int, int, int]:
    return use.mention.setting, _SPEAKER_ORDER[use.mention.speaker], use.mention.line


def _credited(uses: Sequence[_Use]) -> _Use | None:
    """The most telling use by whichever of the user and the assistant said the name first."""
    said = [use for use in uses if use.mention.setting <= Setting.PASTED and use.mention.speaker is not Speaker.SUMMARY]
    if len(said) < 2:
        return said[0] if said else None
    speaker = min(said, key=lambda use: use.mention.line).mention.speaker
    return min((use for use in said if use.mention.speaker is speaker), key=_telling_order)


def quote(text: str, spelling: str) -> str:
    """The sentence of a masked text around a spelling."""
    places = map(text.find, (f"`{spelling}`", spelling, spelling.rpartition("/")[2], spelling.rpartition("/")[0]))
    at = next((place for place in places if place >= 0), 0)
    start = max(text.rfind("\n", 0, at) + 1, at - _LONGEST_LINE)
    end = text.find("\n", at, at + _LONGEST_LINE)
    line, at = text[start : end if end >= 0 else at + _LONGEST_LINE], at - start
    for sentence in _sentences_of_line(line):
        if sentence.start <= at < sentence.end and at + len(spelling) <= sentence.end:
            return around(sentence.text, at - sentence.start, _QUOTE_LENGTH)
    return around(line, at, _QUOTE_LENGTH)


@lru_cache(maxsize=1 << 10)
def _sentences_of_line(line: str) -> list[Cut]:
    return sentences(line)
