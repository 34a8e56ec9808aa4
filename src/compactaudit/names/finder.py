"""Turns mentions into names: one for each thing, however it was spelled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from compactaudit.conversation.types import Block
from compactaudit.model import Kind, Scope, Speaker
from compactaudit.names.matching import Name, canonical
from compactaudit.names.mentions import Mention, Setting, find_mentions
from compactaudit.names.paths import PathBook
from compactaudit.names.tokens import Found
from compactaudit.names.weights import weight_of
from compactaudit.text.haystack import around
from compactaudit.text.paths import is_scratch
from compactaudit.text.words import is_everyday, word_set

_SENTENCE_END = re.compile(r"\n|[.!?](?= [A-Z*`])|[。！？]")
_NEXT_WORD = re.compile(r" \w+")
_TOOL_VERBS = word_set("install installed run running use used uses using via")
_QUOTE_LENGTH = 240
_SPEAKER_ORDER = {Speaker.USER: 0, Speaker.ASSISTANT: 1, Speaker.SUMMARY: 2, Speaker.TOOL: 3}


class Named(NamedTuple):
    """A name, and where it was said."""

    name: Name
    canonical: str
    speaker: Speaker
    lines: tuple[int, ...]
    quote: str
    weight: float


def find_names(
    blocks: Sequence[Block], scope: Scope, cwds: Sequence[str] = (), branches: Iterable[str] = ()
) -> list[Named]:
    """The names in a conversation whose prose is already masked. `cwds` are its working folders."""
    mentions = find_mentions(blocks, scope, cwds)
    for branch in filter(None, branches):
        for found in (Found(Kind.PATH, branch), Found(Kind.PATH, branch, False), Found(Kind.IDENTIFIER, branch)):
            if found in mentions:
                mentions.setdefault(Found(Kind.REFERENCE, branch), []).extend(mentions.pop(found))
    paths = {found.text: each for found, each in mentions.items() if found.kind is Kind.PATH and found.sure}
    book = PathBook({text: all(m.setting is Setting.TOOL for m in each) for text, each in paths.items()}, cwds)
    groups: dict[str, dict[Found, list[Mention]]] = {}
    for found, each in mentions.items():
        if found.kind is not Kind.PATH:
            groups.setdefault(canonical(found.text, found.kind), {})[found] = each
        elif found.sure or book.knows(found.text):
            by_tools_alone = all(mention.setting is Setting.TOOL for mention in each)
            if not (by_tools_alone and is_scratch(found.text, cwds)):
                groups.setdefault(book.key(found.text), {})[found._replace(sure=True)] = each
    return [_named(key, group, book) for key, group in groups.items() if key and _is_borne_out(group)]


def _is_borne_out(group: dict[Found, list[Mention]]) -> bool:
    """Whether a name is certain in some spelling, or the prose uses it as one."""
    if any(found.sure for found in group):
        return True
    for found, mentions in group.items():
        text = found.text
        prose = [mention for mention in mentions if mention.setting in (Setting.PROSE, Setting.PASTED)]
        # A word that only the user typed may be a typo, or a word of another language.
        written = [mention for mention in prose if mention.speaker is not Speaker.USER]
        if found.kind is Kind.COMMIT:
            borne_out = bool(prose)
        elif "." in text:
            borne_out = text[0].islower() and len(written) > 0
        elif text.isupper():
            borne_out = len(prose) >= 3 if is_everyday(text) else len(text) < 7 and len(prose) + len(written) >= 2
        elif found.kind is Kind.IDENTIFIER and "-" not in text:
            borne_out = any(f"{text}()" in mention.text for mention in prose)
        elif text[0].isupper():
            borne_out = _is_product(text, [mention.text for mention in prose if _is_english(mention.text)])
        else:
            borne_out = _is_tool(text, [mention.text for mention in written if _is_english(mention.text)], len(prose))
        if borne_out:
            return True
    return False


def _is_english(text: str) -> bool:
    return " the " in text or " and " in text or " with " in text


def _is_product(word: str, texts: list[str]) -> bool:
    """A capital in the middle of a sentence marks a product, unless it is half of a person's name."""
    neighbours = [each for text in texts for each in _neighbours(word, text)]
    is_person = any(_is_name(before) or _is_name(after) for before, after in neighbours)
    return not is_person and not _is_compound(word) and any(before.islower() for before, _ in neighbours)


def _is_name(word: str) -> bool:
    return word.isalpha() and word.istitle() and not is_everyday(word)


def _is_tool(word: str, texts: list[str], n_mentions: int) -> bool:
    """A word outside the dictionary is a tool's name if it is spoken of as one, or keeps coming up."""
    is_used = any(before.lower() in _TOOL_VERBS for text in texts for before, _ in _neighbours(word, text))
    return is_used or (bool(texts) and n_mentions >= 3 and not _is_compound(word))


def _neighbours(word: str, text: str) -> Iterator[tuple[str, str]]:
    """The words that stand directly before and after each use of a word."""
    pieces = text.split(word)
    for before, after in pairwise(pieces):
        yield before[-20:].removesuffix(" ").rpartition(" ")[2].lstrip("*("), (_NEXT_WORD.match(after) or " ")[0][1:]


def _is_compound(word: str) -> bool:
    return any(is_everyday(word[:at]) and is_everyday(word[at:]) for at in range(2, len(word) - 2))


def _named(key: str, group: dict[Found, list[Mention]], book: PathBook) -> Named:
    def standing(found: Found) -> tuple[bool, bool, int]:
        said = sum(mention.setting is not Setting.TOOL for mention in group[found])
        return not said, not found.sure, -said

    ranked = sorted(group, key=standing) if len(group) > 1 else list(group)
    kind, spellings = ranked[0].kind, [found.text for found in ranked]
    name = book.name(key, spellings) if kind is Kind.PATH else Name(kind, tuple(dict.fromkeys(spellings)))
    first, spelling = min(
        ((mention, found.text) for found in ranked for mention in group[found]),
        key=lambda pair: (pair[0].setting, _SPEAKER_ORDER[pair[0].speaker], pair[0].line),
    )
    lines = sorted({mention.line for each in group.values() for mention in each})
    sentence = quote(first.text, spelling)
    return Named(name, key, first.speaker, tuple(lines), sentence, weight_of(name, first, sentence, len(lines)))


def quote(text: str, spelling: str) -> str:
    """The sentence of a masked text around a spelling."""
    at = text.find(f"`{spelling}`")
    at = max(at if at >= 0 else text.find(spelling), text.find(spelling.rpartition("/")[2]) * (spelling not in text), 0)
    floor = max(at - _QUOTE_LENGTH, text.rfind("\n", 0, at) + 1)
    start = max((end.end() for end in _SENTENCE_END.finditer(text, floor, at + 1) if end.end() <= at), default=floor)
    end = _SENTENCE_END.search(text, at + len(spelling), at + len(spelling) + _QUOTE_LENGTH)
    return around(text[start : end.end() if end else at + len(spelling) + _QUOTE_LENGTH], at - start, _QUOTE_LENGTH)
