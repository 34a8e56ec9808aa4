"""Secrets that nothing announces: long runs of generated characters.

A commit hash or a digest looks the same as a hexadecimal key, so that is a secret only as the value of a setting.
"""

import re
import string
from collections.abc import Iterator
from functools import lru_cache

from compactaudit.text.secrets import Span
from compactaudit.text.secrets.values import is_random, word_share

_SHORTEST = 20
_SHORTEST_ALONE = 12
"""A shorter run counts only as a word of its own, with digits and both cases."""
_SHORTEST_WITHOUT_DIGITS = 14
_SHORTEST_IN_ONE_CASE = 32
"""Ids and temporary folders in one case are shorter than this."""
_RUN_CHARACTERS = (string.ascii_letters + string.digits + "+/_-").encode()
_OUTLINE = bytes(ord("x") if code in _RUN_CHARACTERS else ord(" ") for code in range(256))
_RUN = re.compile(b"x" * _SHORTEST_ALONE + b"x*")
"""Matches in a text's outline. That is many times quicker than a class of characters in the text itself."""
_PART = re.compile(r"[A-Za-z0-9]+")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{10,}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_HEXADECIMAL = re.compile(r"(?:0x|[a-z])?[0-9a-fA-F]+")
_PUBLIC_DATA = re.compile(r"sha\d+-|AAAA[BCE]\w[NZ]|iVBORw0KGg|/9j/|Qm\w{44}$")
"""The start of a digest, an SSH public key, an image or an IPFS address."""
_PUBLIC_PREFIX = re.compile(
    r"(?:^|/)(?:(?:srv)?toolu|msg|req|call|ses|session|prt|resp|run|wrun|evt|user|org|cus|price|prod|sub|acct|dpl|prj"
    r"|env|team|file|asst|thread|chatcmpl|PRR?[CT]?|IC?|PVT[A-Z]*)[_-][\w-]{0,20}$|[a-z]{3}/(?:d|design|folders|store)/[\w-]{0,20}$"
)
"""What comes before the id of a message, a record or a shared document."""
_PUBLIC_LABEL = re.compile(
    r"(?:(?:[_ .\"'-][iI][dD]|[a-z]I[dD]|^id|(?i:sha\d*|hash|digest|checksum|integrity|etag|cursor|fingerprint|h1"
    r"|public_?key))s?[\\\"'`*]{0,3}\s?[:=]\s?[\\\"'`*]{0,3}|;base64,|ssh-(?:rsa|ed25519) )\Z"
)
_HEXADECIMAL_KEY = re.compile(r"(?![0-9a-f]{40}\Z)[0-9a-f]{32,}")
_SETTING = re.compile(r"[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++=\Z")
_PUBLIC_SETTING = re.compile(r"ID[_=]|SHA|HASH|SUM|DIGEST|MD5|COMMIT|REV|REF=|TAG|CACHE|PUBLIC")
_PART_OF_NAME = re.compile(r"\.\w|\(")
_NAME_OR_NUMBER = re.compile(r"[A-Za-z][a-z]+[A-Z](?=[a-z]?[aeiou])[a-z]{2,}[A-Z][a-z]|0x[0-9a-f]{4}")
_USUAL_NUMBER = re.compile(r"16|32|64|128|256|512")
_PADDING = re.compile(r"={1,2}(?![\w=])")
_ESCAPE_BEFORE = re.compile(r"(?<=\\)[nrt]|(?<=%)[0-9A-F]{2}")


def _is_generated(piece: str) -> bool:
    """Whether letters and digits with no separator among them are random, and not a hash, a number or a name."""
    if len(piece) < _SHORTEST_IN_ONE_CASE and (piece[1:].islower() or piece.isupper()):
        return False
    if len(piece) < _SHORTEST_WITHOUT_DIGITS and piece.isalpha():
        return False
    if _HEXADECIMAL.fullmatch(piece) or len(_CHANGE_OF_KIND.findall(piece)) < len(piece) / 7:
        return False
    return is_random(piece) and piece not in string.ascii_letters + string.digits


def _is_plain(part: str) -> bool:
    return word_share(part) > 0.9 or (len(part) >= 8 and bool(_HEXADECIMAL.fullmatch(part)))


def _is_generated_password(word: str) -> bool:
    """Whether a short word changes kind more often than a name such as `Int32x4ToF32` does."""
    if not word.isalnum() or word.isupper() or sum(map(str.isupper, word)) < 2:
        return False
    n_changes = len(_CHANGE_OF_KIND.findall(_USUAL_NUMBER.sub("", word)))
    return n_changes >= len(word) / 3 and not _NAME_OR_NUMBER.match(word) and _is_generated(word)


@lru_cache(maxsize=1 << 14)
def _secret_part(run: str) -> Span | None:
    """The part of a run to hide. A path or a prefix of words before the secret stays."""
    if len(run) < _SHORTEST:
        return (0, len(run)) if _is_generated_password(run) else None
    pieces = [piece for piece in _UNBROKEN.finditer(run) if _is_generated(piece[0])]
    if not pieces or _PUBLIC_DATA.match(run) or _PUBLIC_PREFIX.search(run[: pieces[0].start()]):
        return None
    # A secret may have separators of its own, so it reaches to the nearest word or hash on each side.
    first, last = pieces[0].start(), pieces[-1].end()
    plain = [part.span() for part in _PART.finditer(run) if _is_plain(part[0])]
    start = max((end + 1 for _, end in plain if end < first), default=0)
    end = min((start - 1 for start, _ in plain if start > last), default=len(run))
    return (start, end) if end - start >= _SHORTEST else None


def _is_hexadecimal_setting(text: str, start: int, end: int) -> bool:
    name = _HEXADECIMAL_KEY.fullmatch(text, start, end) and _SETTING.search(text, max(start - 60, 0), start)
    return bool(name and not _PUBLIC_SETTING.search(name[0]))


def random_runs(text: str) -> Iterator[Span]:
    """Each run of random letters and digits that is not known to be a public id."""
    for found in _RUN.finditer(text.encode("ascii", "replace").translate(_OUTLINE)):
        start, end = found.span()
        if end - start < _SHORTEST and (not (word := text[start:end]).isalnum() or word.isalpha()):
            continue
        if escape := _ESCAPE_BEFORE.match(text, start):
            start = escape.end()
        if text[start - 1 : start] == "=" and _is_hexadecimal_setting(text, start, end):
            yield start, end
        part = _secret_part(text[start:end])
        if not part or (end - start < _SHORTEST and _PART_OF_NAME.match(text, end)):
            continue
        if not _PUBLIC_LABEL.search(text[max(start - 24, 0) : start]):
            padding = _PADDING.match(text, start + part[1])
            yield start + part[0], padding.end() if padding else start + part[1]
