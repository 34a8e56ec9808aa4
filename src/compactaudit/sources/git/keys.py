"""The index's keys: 32-bit hashes of words and of pairs of words. The index holds no text of any file.

A key only nominates a file. Every match is then checked against the file itself, so a collision costs time alone.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WORDS = bytes(code if code < 128 and chr(code).isalnum() else 32 for code in range(256)).lower()
_ASCII = bytes(range(128))
_HASH_PREFIX = re.compile(rb" ([0-9a-f]{7})[0-9a-f]")
_ISSUE_NUMBER = re.compile(rb"#\d+")
_FLAG = re.compile(rb"--[A-Za-z]+")
_QUOTED_WORD = re.compile(rb"""["'`]([A-Za-z]+)(?=["'`])""")
_AFTER_AN_ESCAPE = re.compile(rb"\\[nt](\w{3,})")
_PAIR_FACTOR = 0x9E3779B1
_MASK = 0xFFFFFFFF


def _spaced(text: bytes) -> bytes:
    return text.translate(_WORDS, b"_")


def keys_of(text: str) -> frozenset[int]:
    """Keys that every indexed text holding this one has, whatever its ASCII capitals and underscores."""
    data = text.encode()
    words = [crc32(word) for word in _spaced(data).split()]
    pairs = [(first * _PAIR_FACTOR + second) & _MASK for first, second in pairwise(words)]
    other = data.translate(None, _ASCII)
    windows = [int.from_bytes(other[at : at + 4], "little") for at in range(len(other) - 3)]
    return frozenset((pairs or words) + [window * _PAIR_FACTOR & _MASK for window in windows])


def marked_key(text: str) -> frozenset[int]:
    """The key of an issue's number or a one-word flag. Without its mark, either is too common to search for."""
    return frozenset(map(crc32, _marked(text.encode())))


def quoted_key(word: str) -> frozenset[int]:
    """The key of a word that stands alone in quotes, as a flag's name does where it is defined."""
    return frozenset(map(crc32, _quoted(f'"{word}"'.encode())))


def _quoted(text: bytes) -> list[bytes]:
    return [b'"' + word.lower() for word in set(_QUOTED_WORD.findall(text))]


def _marked(text: bytes) -> list[bytes]:
    return _ISSUE_NUMBER.findall(text) + _FLAG.findall(text)


def postings(numbers: Sequence[int], texts: Sequence[bytes]) -> "NDArray[np.uint64]":
    """Each key of each text in the high half of a number, with the text's number in the low half."""
    import numpy as np

    words: list[bytes] = []
    n_words, others = [], []
    for text in texts:
        spaced, before = b" " + _spaced(text), len(words)
        words += spaced.split()
        words += _HASH_PREFIX.findall(spaced)
        words += _marked(text)
        words += sorted(_quoted(text))
        words += _spaced(b" ".join(_AFTER_AN_ESCAPE.findall(text))).split()
        n_words.append(len(words) - before)
        others.append(b"" if text.isascii() else text.translate(None, _ASCII))
    owners = np.array(numbers, np.uint64)
    single = np.fromiter(map(crc32, words), np.uint32, len(words))
    of_word = owners.repeat(n_words)
    # Other scripts may have no spaces, so every four bytes in a row make a key.
    other = b"".join(others)
    windows = np.ndarray(max(len(other) - 3, 0), "<u4", other, strides=(1,))
    of_byte = owners.repeat([len(each) for each in others])[: len(windows)]
    factor = np.uint32(_PAIR_FACTOR)
    keys = np.concatenate([single, single[:-1] * factor + single[1:], windows * factor]).astype(np.uint64)
    return distinct(keys << np.uint64(32) | np.concatenate([of_word, of_word[:-1], of_byte]))


def distinct(values: "NDArray[np.uint64]") -> "NDArray[np.uint64]":
    """The values in order, each once. This sorts in place, and is several times faster than `numpy.unique`."""
    import numpy as np

    values.sort()
    return values[np.append(values[1:] != values[:-1], True)] if len(values) else values
