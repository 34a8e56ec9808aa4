"""What is ordinary English, and how names split into words."""

import re
import unicodedata
from functools import cache
from pathlib import Path


def word_set(words: str) -> frozenset[str]:
    """The words of a text that lists them."""
    return frozenset(words.split())


FUNCTION_WORDS = word_set("""
    a about above after again against all also am an and any are as at be because been before being below between both
    but by can could did do does doing down during each either few for from further had has have having he her here
    hers him his how i if in into is it its itself just let lets may me might more most must my no nor not now of off
    on once one only or other our ours out over own same shall she should so some such than that the their them then
    there these they this those through to too under until up us very via was we were what when where whether which
    while who whom why will with within without would yet you your yours
""")

_TRADE_WORDS = word_set("""
    admin api app apps apr aren arg args async aug auth backend boolean bot btw changelog cleanup cli codebase commit
    committed config configs couldn ctx db debug dec dev didn diff dir doc docs doesn email enum env err etc fallback
    feb filename filesystem frontend func hardcode hasn hmm id ids impl info init inline isn jan jul jun lint linter
    lookup max metadata middleware min multi namespace nav non nope nov oct offline okay online param params plugin pre
    prod re readme rebase ref refactor regex repo repos retro runtime schema sep sept setup shouldn spec src stash
    struct subdirectory sync timeout timestamp tmp todo un url util utils wasn webhook website weren workaround
    workflow workspace worktree wouldn yeah yep
""")

_PART = re.compile(r"[A-Z]+(?![a-z]{2})s?\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+|[^\W\d_A-Za-z]+")
_FOLDED = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())


@cache
def everyday_words() -> frozenset[str]:
    """The words of an everyday dictionary, and those that are everyday among programmers, in lower case."""
    english = Path(__file__).with_name("english.txt").read_text(encoding="ascii").split()
    return _TRADE_WORDS.union(english, [f"{word}s" for word in _TRADE_WORDS])


def is_everyday(word: str) -> bool:
    """Whether a word is in an everyday dictionary, or is everyday among programmers."""
    return word.lower() in everyday_words()


def name_parts(name: str) -> list[str]:
    """The words of a name in any case style, in lower case."""
    if not name.isascii():
        spaced = "".join(f" {b}" if a.islower() and b.isupper() else b for a, b in zip(" " + name, name, strict=False))
        return re.findall(r"[^\W_]+", spaced.lower())
    return [part.lower() for part in _PART.findall(name)]


def is_unspaced(character: str) -> bool:
    """Whether a character belongs to a script that puts no space between a word and what follows it."""
    return character >= "\u2e80" or "\u0e00" <= character <= "\u0eff"


def fold(data: bytes) -> bytes:
    """UTF-8 text without ASCII capitals, spaces or punctuation. All spellings of an ASCII name fold alike."""
    return data.translate(_FOLDED, _NOT_LETTERS)


def composed(data: bytes) -> bytes:
    """Any bytes as valid UTF-8, with each accent joined to its letter."""
    return data if data.isascii() else unicodedata.normalize("NFC", data.decode(errors="replace")).encode()
