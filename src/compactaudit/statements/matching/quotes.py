"""Finds a statement's very words in a text, whatever the case, punctuation and line breaks."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from compactaudit.statements import cues
from compactaudit.text.haystack import Haystack, Match
from compactaudit.text.words import fold, is_everyday, is_unspaced

_LONG_QUOTE = 8
"""From this many words on, a quote keeps its meaning when the sentence goes on after it."""
_LEAD_IN = re.compile(r"(?<![\w'])(?:[\w']+ +){1,4}$")
_RUNS_ON = re.compile(r"[^\W_]|_\w|[./-]\w")
_NOT_PLAIN = re.compile(r"[^\x00-\x7f]|['\"-]|\.\.\.")
_WORD = re.compile(r"[^\W_]+")
_FEWEST_TO_CORRECT = 4
_LONGEST_GAP = 24


def words_of(text: str) -> list[str]:
    """The words of a text in lower case, without punctuation. Ids are made from them."""
    return _WORD.findall(text.lower())


def quotes_of(text: str, haystack: Haystack) -> Iterator[Match]:
    """Each place that quotes a text without negating it or running on into something else."""
    words = words_of(text)
    # Dashes and quotation marks have many shapes, so the quick test takes the longest piece without one.
    piece = fold(max(_NOT_PLAIN.split(text), key=len).encode())
    for start, end in _places(words, haystack) if words and piece in haystack.folded else ():
        before, after = haystack.lower[max(start - 40, 0) : start], haystack.lower[end : end + 30]
        if not is_unspaced(words[0][0]) and (before[-1:].isalnum() or _RUNS_ON.match(after)):
            continue
        lead_in = _LEAD_IN.search(before)
        if lead_in and (cues.NEGATION.search(lead_in[0]) or cues.HEDGE.search(lead_in[0])):
            continue
        goes_on = after.lstrip(" ,`")
        if (cues.HEDGE.match(goes_on) or cues.EXCEPTION.match(goes_on)) and text.rstrip().endswith((".", "!")):
            continue
        if len(words) >= _LONG_QUOTE or not re.match(r" \w", after):
            yield Match(start, end, exact=True)


def with_spelling_of(passage: str, text: str) -> str | None:
    """The words of a passage that are a text's own but for small slips, such as "pages" for "pags"."""
    words, others = words_of(text), words_of(passage)
    for start in range(len(others) - len(words) + 1) if len(words) >= _FEWEST_TO_CORRECT else ():
        run = others[start : start + len(words)]
        if all(word == other or _is_slip(word, other) for word, other in zip(words, run, strict=True)):
            return " ".join(run)
    return None


def _is_slip(word: str, other: str) -> bool:
    # "npm" is no slip for "pnpm".
    return not is_everyday(word) and is_everyday(other) and OSA.distance(word, other) <= 1 + len(word) // 8


def _places(words: list[str], haystack: Haystack) -> Iterator[tuple[int, int]]:
    text, anchor = haystack.lower, max(words, key=len)
    index = words.index(anchor)
    backwards = [word[::-1] for word in reversed(words[:index])]
    reach = sum(map(len, backwards)) + _LONGEST_GAP * index
    position = text.find(anchor)
    while position >= 0:
        end = _end_of(words[index:], text, position)
        if end >= 0 and (lead := _end_of(backwards, text[max(position - reach, 0) : position][::-1], 0)) >= 0:
            yield position - lead, end
        position = text.find(anchor, position + 1)


def _end_of(words: list[str], text: str, position: int) -> int:
    """Where these words end if they follow `position` with only punctuation between them, or else -1."""
    for word in words:
        found = text.find(word, position, position + len(word) + _LONGEST_GAP)
        if found < 0 or any(map(str.isalnum, text[position:found])):
            return -1
        position = found + len(word)
    return position
