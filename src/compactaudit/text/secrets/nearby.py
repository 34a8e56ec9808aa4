"""Secrets that only stand near a telling word, in a sentence or a syntax that nothing else here reads."""

import re
from collections.abc import Iterable, Iterator

from compactaudit.text.secrets import Span
from compactaudit.text.secrets.values import is_random, is_stand_in
from compactaudit.text.words import is_everyday

_NEAR_A_KEY = ("secret", "token", "apikey", "api key", "api_key", "api-key", "authorization", "credential", "password")
_NEAR_A_PASSWORD = (
    "password",
    "passwd",
    "login",
    "log in ",
    "creds",
    "credential",
    "pass ",
    "securestring",
    "getconnection(",
    "_connect(",
    "secretstr(",
    "--from-literal",
)
NEARBY_WORDS = frozenset(_NEAR_A_KEY + _NEAR_A_PASSWORD)

_REACH_AFTER = 60
_REACH_BEFORE = 24
_LONGEST_VALUE = 140
_HEXADECIMAL_KEY = re.compile(
    r"(?:(?<=%3D)|(?<![\w/.@#-]))(?![0-9a-f]{40}\b)(?=\d*[a-f])[0-9a-f]{32,128}+(?![\w/-]|\.\w)"
)
"""Of any length but a commit hash's."""
_NUMBER_OR_KEY = re.compile(r"[0-9](?:(?<=[A-Za-z!@#$%*][0-9])|[A-Za-z])")
"""Every kind of value have this, and it is much quicker to rule out."""
_DIGEST_LABEL = re.compile(r"(?i)(?:id|sha\d*|md5|hash|digest|sum|commit|etag|trace)\W{0,5}$")
_CHOSEN_PASSWORD = re.compile(
    r"(?<![\w/.@#$-])[!@#$%]?(?P<word>[A-Za-z][a-z]{4,20}+)[!@#$%*]?\d{2,6}+[!@#$%*?]{0,3}(?![\w/(=-]|\.\w)"
)
"""A word and a number, as people make passwords."""
_INTRODUCTION = re.compile(r"""(?:[/:=,|"'`]|\b(?:is|pass\w*)) ?$""")
"""Without this, a word and a number in lower case are a name such as `python311`."""
_GENERATED_PASSWORD = re.compile(r"(?<![\w/.@#$-])[A-Za-z0-9][A-Za-z0-9!@#$%^&*]{7,40}+(?![\w/(=-]|\.\w)")
_HEXADECIMAL = re.compile("[0-9a-f]+")
_EVERY_KIND = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d).*[!@#$%^&*][A-Za-z\d]")
_BEFORE_ITS_NAME = re.compile(r"""["'`]? (?:as|is|for) (?:the|my|our|your|a) (?:\w+ )?""")


def nearby_values(text: str, words: Iterable[tuple[str, Span]]) -> Iterator[Span]:
    """Each long hexadecimal key or password within a few words of one of `NEARBY_WORDS`."""
    for word, (start, end) in words:
        first, last = start - _REACH_BEFORE, end + _REACH_AFTER
        if not _NUMBER_OR_KEY.search(text, max(first - 40, 0), last + 40):
            continue
        around = max(first - _LONGEST_VALUE, 0), last + _LONGEST_VALUE
        found: list[re.Match[str]] = []
        if word in _NEAR_A_KEY:
            found += filter(_is_key, _HEXADECIMAL_KEY.finditer(text, *around))
        if word in _NEAR_A_PASSWORD:
            found += filter(_is_password, _CHOSEN_PASSWORD.finditer(text, *around))
            found += filter(_is_generated, _GENERATED_PASSWORD.finditer(text, *around))
        for match in found:
            is_before = first <= match.end() <= start and _BEFORE_ITS_NAME.fullmatch(text, match.end(), start)
            n_lines = text.count("\n", end, match.start()) - text.count("-|\n", end, match.start())
            is_after = end <= match.start() <= last and n_lines <= 1
            if is_before or is_after:
                yield match.span()


def _is_key(match: re.Match[str]) -> bool:
    return not _DIGEST_LABEL.search(_text_before(match))


def _is_password(match: re.Match[str]) -> bool:
    if match[0].isalnum() and match[0].islower() and not _INTRODUCTION.search(_text_before(match)):
        return False
    return is_everyday(match["word"]) and not is_stand_in(match[0])


def _is_generated(match: re.Match[str]) -> bool:
    value = match[0]
    if value.isalpha() or _HEXADECIMAL.fullmatch(value) or not _is_key(match):
        return False
    return is_random(value) or bool(_EVERY_KIND.match(value))


def _text_before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - 12, 0) : match.start()]
