"""What a value looks like: random, made of words, a stand-in, or code."""

import re
from functools import lru_cache

from compactaudit.text.words import is_everyday

MASK = "[masked]"

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_SYLLABLES = re.compile(r"[^aeiouy]{0,3}+(?:[aeiouy]{1,2}+[^aeiouy]{0,3}+){2,}")
_DIGITS_INSIDE = re.compile(r"[A-Za-z][0-9]+(?=[A-Za-z])")
_LONG_RUN = re.compile(r"(?:[A-Z0-9]{4,6}-){3,}[A-Z0-9]{4,6}|[A-Za-z0-9+/%]{16,}")
_HEXADECIMAL = re.compile(r"[0-9a-fA-F]+")
_WORD_AND_NUMBER = re.compile(r"[A-Za-z]{3}[a-z]*[0-9](?:[0-9]+|[0-9]*[a-z]{3,})\W*")
_SYMBOL_INSIDE = re.compile(r"[0-9][!@#$%^&*]|[!@#$%^&*][0-9]|[A-Za-z][!@#$%^&*][A-Za-z]")
_STAND_IN = re.compile(
    r"""\$?\$\{.* | \$\(.* | \$[A-Z_][A-Z\d_]*(?:[/:].*)? | \$[a-z_]+(?:[A-Z][a-z]+)* | \$env:\w+ | \$\d | %\w+%
      | %(?:\(\w+\))?[a-z] | \[[A-Za-z_ ]*\]?
      | (?!.[A-Za-z]*\d[A-Za-z\d]*$) (?: <[\w .:/|-]*>? | [\#%]?\{[{\w\s.:!\[\]'"()]*\}* )
      | [\w-]{0,14}(?:\.\.\.|…|\*\*\*|[xX]{3,})[*xX.]*
      | (?i:(?:your|replace)[_ -].*|.*[_-]here|(?:redacted\W?)+|placeholder|todo|tbd)
      | (?:op|vault|env|file)://.* | arn:aws:.* | [\W_]* | \.\*.*""",
    re.VERBOSE,
)
_KEYWORD = re.compile(
    r"(?i:str|string|text|varchar|none|null|nil|true|false|yes|bool|boolean|any|number|required|optional|undefined"
    r"|await|new|func|function|lambda|pass|password|passphrase|secret|token|empty|unset|u?int\d*|float\d*|bytes?\d*|base64|sha\d+"
    r"|argon2\w*|pbkdf2\S*|[bs]crypt|hashed|unchanged|enabled|disabled|ed25519|(?:rsa|aes|hmac-sha)-?\d+"
    r"|(?:[a-z-]+@|v)?\d{1,3}\.\d{1,3}\.\d{1,3}(?:-[a-z]+\.?\d*)?|\d{1,3}-(?:bit|byte|minute|hour|day)"
    r"|utf-?8|\w{1,2}|Secret[A-Z][a-z]+)\W*"
)
_EXPRESSION = re.compile(r"[&*!@]?(?:[A-Za-z_$][\w$]*(?:\??\.|::|->))*[A-Za-z_$][\w$]*!?(?P<call>[(\[<].*)?\W*")
_LOCATION = re.compile(r"(?:https?://|~/|\.{0,2}/|[A-Z]:\\).*|[\w./-]+\.[a-z]{2,4}")


def _is_word(piece: str) -> bool:
    if len(piece) < 3 or piece.isdigit():
        return False
    if is_everyday(piece):
        return True
    return len(piece) >= 5 and not piece.isupper() and bool(_SYLLABLES.fullmatch(piece.lower()))


def word_share(value: str) -> float:
    """The share of a value's letters and digits that spell words, in any case style."""
    pieces = _PIECE.findall(value)
    return sum(len(piece) for piece in pieces if _is_word(piece)) / (sum(map(len, pieces)) or 1)


@lru_cache(maxsize=1 << 14)
def is_random(value: str) -> bool:
    """Whether a value looks generated: many different characters, often changing in kind, and few words."""
    pieces = _PIECE.findall(value)
    if len(pieces) < 4 or len(set(value)) < 8:
        return False
    has_scattered_digits = len(_DIGITS_INSIDE.findall(value)) >= 4
    return word_share(value) < (0.7 if has_scattered_digits else 0.4)


def is_generated(value: str) -> bool:
    """Whether most of a value is a long random run. It asks less than `is_random`, so a name must vouch for it."""
    runs = [
        run
        for run in _LONG_RUN.findall(value)
        if _HEXADECIMAL.fullmatch(run) or word_share(run) < 0.6 or is_random(run)
    ]
    return " " not in value and sum(len(run) for run in runs if not run.isdigit()) > 0.6 * len(value)


def is_words(value: str) -> bool:
    """Whether a value is words and numbers, as `color-primary-500` and `TestBase64` are and `hunter22` is not."""
    if _WORD_AND_NUMBER.fullmatch(value) or _SYMBOL_INSIDE.search(value) or is_generated(value):
        return False
    return (
        len(value) < 8 or not any(map(str.isalpha, value)) or word_share(value) >= 0.5 or len(_PIECE.findall(value)) < 3
    )


def is_stand_in(value: str) -> bool:
    """Whether a value only stands for a secret: a variable, a template's slot, a type, or one already hidden."""
    return value.startswith(MASK[:4]) or bool(_STAND_IN.fullmatch(value) or _KEYWORD.fullmatch(value))


def is_expression(value: str) -> bool:
    """Whether an unquoted value is a call, an index or a member, such as `settings.db["password"]`."""
    match = _EXPRESSION.fullmatch(value)
    if not match or not (match["call"] or re.search(r"\w(?:\??\.|::|->)\w|^[&*!@]", value)):
        return False
    return all(len(name) < 8 or is_words(name) for name in re.findall(r"[^\W_]+", value))


def is_location(value: str) -> bool:
    """Whether a value is a path or an address, which says where a secret is and not what it is."""
    return bool(_LOCATION.fullmatch(value)) and (value.startswith("http") or word_share(value) > 0.3 or len(value) < 12)
