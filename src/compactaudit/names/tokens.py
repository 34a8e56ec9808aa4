"""Cuts text into tokens, and says from its shape alone which names each token holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from compactaudit.model import Kind
from compactaudit.names.lookalikes import is_lookalike, is_stand_in
from compactaudit.names.matching import QUALIFIER
from compactaudit.names.vocabulary import (
    AGENT_TOOLS,
    BARE_FILES,
    BRANCH_PREFIXES,
    EMPHASIS,
    EXTENSIONS,
    FAMOUS,
    KEYWORDS,
    SOURCE_FOLDERS,
    STANDARD_OBJECTS,
    WELL_KNOWN,
)
from compactaudit.text.words import FUNCTION_WORDS, is_everyday, name_parts

# Chinese, Japanese, Korean and Thai run straight into a name, so in prose they end it, except inside a path.
_UNSPACED = "\u0e00-\u0eff\u2e80-\U0010ffff"
TOKEN = re.compile(
    rf"""(?:https?|wss?|s3|gs|ssh|postgres(?:ql)?|mysql|redis|mongodb|amqp)://[^\s<>"'`)\]|{_UNSPACED}]++
      | (?:[A-Za-z]:(?=[\\/]))?
        (?:[^\W{_UNSPACED}]++|[@~./\\+$*-]|::|(?<=\w)\#(?=[A-Za-z])|(?<=-)>(?=\w)|(?<=[/\\])\w++(?=[./\\])
          |(?<=[/_.-])(?:<[\w-]++>|\{{\w++\}})|(?<=/)(?:\[[\w.]++\]|\(\w++\)(?=/)|:(?=\w)))++\(?""",
    re.VERBOSE,
)
_LONGEST = 300

_FLAG = re.compile(r"--[A-Za-z][\w-]*[A-Za-z\d]")
_HASH = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])(?!\d+e\d+$)(?:[0-9a-f]{7,40}|[0-9a-f]{64})")
_UUID = re.compile(r"(?:[\w-]*-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d-[0-9a-f]{6,}")
_VERSION = re.compile(r"(?:v\d+\.\d+(?:\.\d+)?|\d{1,4}\.\d{1,3}\.\d{1,3})(?:[-+][A-Za-z\d][\w.-]*|(?:a|b|rc)\d+)?")
_TICKET = re.compile(r"(?!(?:UTF|SHA|ISO|AES|RSA|GPT|HTTP|TLS|BSD|GPL|UTC|GMT)-)[A-Z]{2,10}(?:-[A-Z]+)*-\d+(?:-\d+)?")
_HOST = re.compile(r"(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|ai|app|co|cloud|edu|gov)(?:/.*)?")
_DOT_FILE = re.compile(
    r"\.(?:env(?:\.\w+)*|git\w+|\w{2,}rc|\w+ignore|editorconfig|claude|venv|vscode|[a-z]+-versions?)"
)
_HARNESS_ID = re.compile(r"(?:srv)?toolu_|(?:msg|req)_01|(?:msg|req|call)_(?=\w{16})(?=\w*\d)|mcp__")
_WORD = re.compile(r"[$@]?[^\W\d][\w-]*")
_NUMERIC = re.compile(r"[~+-]?\d[\d.,x%+-]*[a-zA-Z]{0,3}|[A-Za-z]")
_ROOTED = re.compile(r"(?:[A-Za-z]:|~|\.\.?)?/(?=.)")
_CODE_NAME = re.compile(r"[a-z]\.?[A-Z]")
_MEDIA_TYPE = re.compile(r"(?:application|text|image|multipart)/[\w.+-]+")
_LINE_NUMBER = re.compile(r"(?<=[a-z])(?::~?L?\d+|#L\d+)[\dL:,/–+-]*$")
_MEMBER_OF_FILE = re.compile(r"(.+\.[a-z]{1,4})::?([A-Za-z_][\w.:]*)")
_LOCAL_ADDRESS = re.compile(r"(?:localhost|127\.0\.0\.1):\d+/.+")
_WORD_FORM = re.compile(r".*(?:ed|ing|tions?|ly|[ai]bles?|ness|ity|i[sz]es?|ment|ous|ive|al|ic|ers?|ates?|ent|less)")
_AFFIX = re.compile(r"(?:anti|auto|co|cross|de|mid|mis|multi|non|over|per|post|pre|re|self|semi|sub|un|well)-?(.*)")
_PLAIN_IDENTIFIER = re.compile(r"[A-Za-z_]+\(?")
_PATTERN = re.compile(r"^[^/]*\w\*$|\[:?\d")
_LABELLED = re.compile(r"(?://)?(?!localhost:)[a-z][\w-]+(?::[a-z][\w-]+)+")
_NAMESPACED = re.compile(r"\\?(?:[A-Z]\w+\\)+[A-Z]\w+(?:::\w+)?")
_ONE_DASH_FLAG = re.compile(r"-[A-Za-z]{3}[\w-]*")
_RECEIVERS = ("self", "this", "$this", "cls", "super")


class Found(NamedTuple):
    """A name inside a token."""

    kind: Kind
    text: str
    sure: bool = True
    """False for what may be an ordinary word. It counts only if the conversation bears it out."""


@lru_cache(maxsize=1 << 16)
def names_in(token: str, quoted: bool) -> tuple[Found, ...]:
    """The names that a token holds. `quoted` says that it stood alone in backticks."""
    if _HASH.fullmatch(token):
        return (Found(Kind.COMMIT, token, sure=not is_stand_in(token)),)
    if len(token) > _LONGEST or is_lookalike(token) or (quoted and _PATTERN.search(token)):
        return ()
    if _PLAIN_IDENTIFIER.fullmatch(token) and token not in BARE_FILES:
        # Most tokens are of this shape, which no other kind of name has.
        return _identifier(token.removesuffix("("), quoted, called=token.endswith("("))
    if "://" in token:
        url = token.rstrip(".,;:!?*_")
        return (Found(Kind.URL, url),) if url.partition("://")[2][3:] else ()
    if _LOCAL_ADDRESS.fullmatch(token):
        return (Found(Kind.URL, token),)
    if (member := _MEMBER_OF_FILE.fullmatch(token)) and is_file_name(member[1]):
        return names_in(member[1], quoted) + names_in(member[2], quoted)
    if quoted and _LABELLED.fullmatch(token):
        # A script such as test:unit, or a directive such as //go:build.
        return (Found(Kind.CONCEPT, token),)
    return () if "%" in token or token.count("[") != token.count("]") else _by_separators(token, quoted)


def _by_separators(token: str, quoted: bool) -> tuple[Found, ...]:
    called = token.endswith("(")
    text = _LINE_NUMBER.sub("", token.removesuffix("("))
    if ".." in text and not re.search(r"\.\.[/\\]", text):
        return _each(re.split(r"\.{2,}", text))
    text = text.rstrip(".*:+-") if quoted and "/" in text else text.strip("*+").rstrip(".*:-").lstrip(":")
    if "\\" in text:
        if _NAMESPACED.fullmatch(text):
            return names_in(text.rpartition("\\")[2], True)
        if not _is_windows_path(text, quoted):
            return _each(re.split(r"\\[nrt]?", text))
        text = re.sub(r"\\+", "/", text)
    if "/" in text:
        # Before a bracket, a slash divides.
        return _each(text.split("/")) if called and not is_file_name(text) else _slashed(text, quoted)
    text = text.lstrip("~")
    if "@" in text[1:]:
        name, _, version = text.rpartition("@")
        return (Found(Kind.CONCEPT, name), Found(Kind.VERSION, version)) if _VERSION.fullmatch(version) else ()
    if kind := Kind.FLAG if quoted and _ONE_DASH_FLAG.fullmatch(text) else _by_shape(text, called):
        return (Found(kind, text),)
    return _identifier(text.lstrip(".-"), quoted, called)


def _each(pieces: list[str]) -> tuple[Found, ...]:
    return tuple([found for piece in pieces for found in names_in(piece, False)])


def _is_windows_path(text: str, quoted: bool) -> bool:
    return text[1:3] == ":\\" or text.startswith(".\\") or (text[0] != "\\" and (quoted or is_file_name(text)))


def is_file_name(text: str) -> bool:
    """Whether a text ends as the names of files do."""
    stem, dot, ending = text.rpartition(".")
    return bool(dot and stem and ending in EXTENSIONS) or text.rpartition("/")[2] in BARE_FILES


def _by_shape(text: str, called: bool) -> Kind | None:
    if text.lower() in FAMOUS or len(text) < 3:
        return None
    if _FLAG.fullmatch(text):
        return Kind.FLAG
    if _VERSION.fullmatch(text):
        return Kind.VERSION
    if _HASH.fullmatch(text):
        return Kind.COMMIT
    if _TICKET.fullmatch(text):
        return Kind.REFERENCE
    if _UUID.fullmatch(text):
        return Kind.IDENTIFIER
    if called or "*" in text or text.startswith(("-", "_test.", "process.env", "import.meta", "self.", "this.")):
        return None
    if _DOT_FILE.fullmatch(text) or (is_file_name(text) and (len(text) > 4 or text.endswith((".py", ".go", ".js")))):
        return Kind.PATH
    return Kind.URL if _HOST.fullmatch(text) else None


def _slashed(text: str, quoted: bool) -> tuple[Found, ...]:
    text = text.partition("#")[0].lstrip("!")
    if text.startswith("--"):
        return _each(text.split("/"))
    if "*" in text:
        text = text[: text.rfind("/", 0, text.index("*")) + 1]
    parts = [part for part in text.split("/") if part.strip(".~")]
    if text.startswith(("//", "/dev/")) or _MEDIA_TYPE.fullmatch(text) or all(map(_NUMERIC.fullmatch, parts)):
        return ()
    if _HOST.fullmatch(text):
        return (Found(Kind.URL, text.partition("@")[0]),)
    if text[0] == "@" and not is_file_name(text) and len(parts) == 2:
        return (Found(Kind.CONCEPT, "@" + text[1:].partition("@")[0]),)
    if _is_branch(text, parts):
        return (Found(Kind.REFERENCE, text, sure=quoted or _is_named_like_branch(parts)),)
    if _is_path(text, parts, quoted):
        return (Found(Kind.PATH, text.lstrip("@")),)
    return (*_each(parts), Found(Kind.PATH, text, sure=False))


def _is_branch(text: str, parts: list[str]) -> bool:
    if len(parts) != 2 or is_file_name(text) or text[0] in "./~" or text[-1] == "/" or parts[0] in SOURCE_FOLDERS:
        return False
    is_long = parts[0].isalpha() and parts[0].islower() and parts[1].count("-") >= 2
    return is_long or parts[0] == "upstream" or _is_named_like_branch(parts)


def _is_named_like_branch(parts: list[str]) -> bool:
    return (
        parts[0] == "origin"
        or (parts[0] in BRANCH_PREFIXES and not parts[1].isalpha())
        or (parts[0].isalpha() and bool(_HASH.fullmatch(parts[1].partition("-")[0])))
    )


def _is_path(text: str, parts: list[str], quoted: bool) -> bool:
    if any(is_file_name(part) and not part.endswith(".js") for part in parts[:-1]):
        return False
    if _CODE_NAME.search(parts[0]) and not is_file_name(text) and not text.endswith("/"):
        return False
    if _ROOTED.match(text):
        return quoted or len(parts) > 1 or not is_everyday(parts[0])
    return (
        quoted
        or is_file_name(text)
        or text[0] == "."
        or (
            text[-1] == "/"
            and len(text) > 3
            and (len(parts) > 1 or parts[0] in SOURCE_FOLDERS or not is_everyday(parts[0]))
        )
        or (
            parts[0] in SOURCE_FOLDERS
            and (parts[-1] not in SOURCE_FOLDERS or parts[0] in ("app", "db", "public", "src"))
        )
    )


def _identifier(text: str, quoted: bool, called: bool) -> tuple[Found, ...]:
    parts = QUALIFIER.split(text)
    if not all(map(_WORD.fullmatch, parts)) or _HARNESS_ID.match(text) or text in AGENT_TOOLS:
        return ()
    if len(parts) == 1:
        return _word(text, quoted, called)
    if parts[0] in _RECEIVERS or len(parts[0]) == 1 or text.startswith(("process.env.", "import.meta.")):
        rest = parts[-1] if parts[1] in ("env", "meta") else text[len(parts[0]) :].lstrip(".:->#")
        return () if parts[0] == "t" else _identifier(rest, quoted, False)
    if text.lower() in FAMOUS or (parts[0] in STANDARD_OBJECTS and not quoted):
        return ()
    # A missing space after a full stop also gives two words with a dot between them.
    is_code = quoted or called or any(len(name_parts(part)) > 1 for part in parts) or "::" in text
    return (Found(Kind.IDENTIFIER, text, is_code),)


def _word(text: str, quoted: bool, called: bool) -> tuple[Found, ...]:
    text = text if quoted or text.startswith("__") or not text.endswith("_") else text.strip("_")
    lower, parts = text.lower(), name_parts(text)
    if len(text) < (2 if not text.isascii() else 3) or lower in KEYWORDS or _is_famous(lower) or not parts:
        return ()
    if "-" in text:
        return (Found(Kind.IDENTIFIER, text),) if quoted or text.startswith("X-") else _hyphenated(text, parts)
    if not quoted and not WELL_KNOWN.isdisjoint((lower, lower.removesuffix("s"))):
        return ()
    if len(parts) > 1 and _is_joined_words(text, parts):
        return (Found(Kind.IDENTIFIER, text.lstrip("$@")),)
    if quoted and lower not in FUNCTION_WORDS:
        return (Found(Kind.IDENTIFIER, text),)
    if lower in FUNCTION_WORDS or lower in EMPHASIS or not text.isascii() or not text.isalnum():
        return ()
    if text.isupper() or called or not _is_english(lower):
        return (Found(Kind.IDENTIFIER if called or is_everyday(text) else Kind.CONCEPT, text, sure=False),)
    return ()


def _is_famous(word: str) -> bool:
    return word in FAMOUS or word.removesuffix("s") in FAMOUS


def _is_joined_words(text: str, parts: list[str]) -> bool:
    """Encoded data changes case every letter or two. A name has words in it."""
    return len(parts) < 4 or "_" in text or len(text) / len(parts) >= 3


def _is_english(word: str) -> bool:
    if is_everyday(word) or _WORD_FORM.fullmatch(word) or is_everyday(word.removesuffix("s")):
        return True
    return bool((affixed := _AFFIX.fullmatch(word)) and is_everyday(affixed[1]))


def _hyphenated(text: str, parts: list[str]) -> tuple[Found, ...]:
    pieces = text.split("-")
    if len(parts) > len(pieces):
        return _each(pieces)
    if FUNCTION_WORDS.intersection(parts) or not text.islower() or _AFFIX.fullmatch(pieces[0] + "-"):
        return ()
    if len(parts) > 2 and not _WORD_FORM.fullmatch(parts[1]) and not text.endswith("ed"):
        return (Found(Kind.IDENTIFIER, text, sure=len(parts) > 3 and not all(map(_is_english, parts))),)
    odd = any(not _is_english(part) for part in parts) and not _WORD_FORM.fullmatch(parts[-1])
    return (Found(Kind.CONCEPT, text, sure=False),) if odd else ()
