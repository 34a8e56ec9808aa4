"""Decides whether a word that may be ordinary is a name, from how the conversation uses it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from compactaudit.model import Kind, Speaker
from compactaudit.names.mentions import Mention, Setting
from compactaudit.names.tokens import Found
from compactaudit.text.words import FUNCTION_WORDS, is_everyday, word_set

_NEXT_WORD = re.compile(r" \w+")
_TOOL_VERBS = word_set("install installed run running use used uses using via")
_SHARED_WITH_OTHER_LANGUAGES = word_set("a also am an as do had her i in is me no of on once over so to was we will")
_ENGLISH = FUNCTION_WORDS - _SHARED_WITH_OTHER_LANGUAGES
_NEARBY = 80
_INCIDENTAL_IN_OUTPUT = (Kind.COMMIT, Kind.VERSION, Kind.URL)
_ID_OR_MACHINE_PATH = re.compile(r"[0-9a-f]{8}|\d{4}|^[/~]|^[A-Z]:|node_modules/|site-packages/|(?:^|/)dist/")


def is_borne_out(group: Mapping[Found, Sequence[Mention]]) -> bool:
    """Whether a name is certain in some spelling, or the prose uses it as one."""
    return any(
        _is_taken_up(found, mentions) if found.sure else _is_used_as_name(found, mentions)
        for found, mentions in group.items()
    )


def _is_taken_up(found: Found, mentions: Sequence[Mention]) -> bool:
    """The ids, addresses and machine's paths in a pasted log are names only once somebody speaks of them."""
    if any(mention.setting not in (Setting.OUTPUT, Setting.PASTED) for mention in mentions):
        return True
    if found.kind in _INCIDENTAL_IN_OUTPUT:
        return any(mention.setting is Setting.PASTED for mention in mentions)
    return found.kind is Kind.REFERENCE or not _ID_OR_MACHINE_PATH.search(found.text)


def _is_used_as_name(found: Found, mentions: Sequence[Mention]) -> bool:
    text = found.text
    prose = [mention for mention in mentions if mention.setting in (Setting.PROSE, Setting.PASTED)]
    # A word that only the user typed may be a typo, or a word of another language.
    written = [mention for mention in prose if mention.speaker is not Speaker.USER]
    if found.kind is Kind.COMMIT:
        return bool(prose)
    if found.kind is Kind.REFERENCE:
        return any(_is_spoken_of_as_branch(text, mention.text) for mention in mentions)
    if "." in text or "->" in text or "#" in text:
        return "->" not in text and text[0].islower() and bool(written)
    if text.isupper():
        return _is_abbreviation_of_ours(text, prose)
    if found.kind is Kind.IDENTIFIER and "-" not in text:
        return any(f"{text}()" in mention.text for mention in prose)
    if text[0].isupper():
        return _is_product(text, prose)
    return _is_tool(text, written, len(prose))


def _is_spoken_of_as_branch(name: str, text: str) -> bool:
    at = text.find(name)
    return bool(re.search(r"(?i)branch|git |merg|push|checkout|\bPR\b", text[max(at - _NEARBY, 0) : at + 2 * _NEARBY]))


def _is_abbreviation_of_ours(word: str, prose: Sequence[Mention]) -> bool:
    """Capitals are mostly emphasis or the trade's own shorthand. One that is spelled out or keeps coming up is not."""
    n_messages = len({mention.line for mention in prose})
    if is_everyday(word):
        return n_messages >= 3
    return len(word) < 7 and (n_messages >= 3 or any(_is_spelled_out(word, mention.text) for mention in prose))


def _is_spelled_out(word: str, text: str) -> bool:
    before, bracket, _ = text.partition(f" ({word})")
    words = before[-_NEARBY:].replace("-", " ").split()[-len(word) :]
    return bool(bracket) and "".join(each[0] for each in words).upper() == word


def _is_product(word: str, prose: Sequence[Mention]) -> bool:
    """A capital in the middle of a sentence marks a product, unless it is half of a person's name."""
    neighbours = [each for mention in prose for each in _neighbours(word, mention.text)]
    is_person = any(_is_name(before) or _is_name(after) for before, after in neighbours)
    in_a_sentence = any(before.islower() and before.rstrip(",").isalpha() for before, _ in neighbours)
    is_known_to_both = len(neighbours) > 1 or any(mention.speaker is not Speaker.USER for mention in prose)
    return in_a_sentence and is_known_to_both and not is_person and not _is_compound(word)


def _is_name(word: str) -> bool:
    return word.isalpha() and word.istitle() and not is_everyday(word)


def _is_tool(word: str, written: Sequence[Mention], n_mentions: int) -> bool:
    """A word outside the dictionary is a tool's name if it is spoken of as one, or keeps coming up."""
    words_before = {before.lower() for mention in written for before, _ in _neighbours(word, mention.text)}
    return bool(words_before & _TOOL_VERBS) or (bool(words_before) and n_mentions >= 3 and not _is_compound(word))


def _neighbours(word: str, text: str) -> Iterator[tuple[str, str]]:
    """The words directly before and after each use of a word in English. In another language, any word is unknown."""
    for before, after in pairwise(text.split(word)):
        is_whole = not before[-1:].isalpha() and not after[:1].isalpha()
        nearby = f"{before[-_NEARBY:]} {after[:_NEARBY]}".lower().split()
        if is_whole and not _ENGLISH.isdisjoint(nearby):
            following = _NEXT_WORD.match(after)
            yield before[-20:].removesuffix(" ").rpartition(" ")[2].lstrip("*("), following[0][1:] if following else ""


def _is_compound(word: str) -> bool:
    return any(is_everyday(word[:at]) and is_everyday(word[at:]) for at in range(2, len(word) - 2))
