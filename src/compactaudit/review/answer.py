"""Reads a model's answer and checks it against the conversation. No word of the model's gets past this module."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from compactaudit.conversation.types import Block
from compactaudit.model import Speaker
from compactaudit.review.packet import spoken
from compactaudit.review.types import POINT_KINDS, Coverage, Passage, Point, Review, ReviewError, Status
from compactaudit.review.wording import Quotable, overlap
from compactaudit.text.masking import clean
from compactaudit.text.sentences import sentences

LARGEST_ANSWER = 1 << 20
"""In bytes. A real one has a few thousand."""

_LONGEST_QUOTE = 600
_MOST_QUOTES = 3
_MOST_POINTS = 500
_MOST_DRAFTS = 20
_LIST_OF_OBJECTS = re.compile(r'(?P<field>"quotes"\s*:\s*)?\[\s*\{\s*"')
_Choice = TypeVar("_Choice", bound=StrEnum)


class Checked(NamedTuple):
    """What is left of an answer, and why the rest was dropped."""

    review: Review
    warnings: list[str]


class _BadFieldError(Exception):
    """A point's field has no value that the task allows."""


def check_answer(answer: str, blocks: Iterable[Block]) -> Checked:
    """The points of an answer whose quotes are on their lines. It is refused if it has points and none is left."""
    given = _parse(answer)
    messages = _Messages(blocks)
    points: list[Point] = []
    warnings: list[str] = []
    n_unchecked = 0
    for number, fields in enumerate(given, 1):
        problems: list[str] = []
        try:
            points.append(_point(fields, messages, problems))
        except _BadFieldError as problem:
            problems.append(f"{problem}, so the point is dropped")
            n_unchecked += not _is_harmless(fields)
        if problems:
            warnings.append(f"Point {number} of the answer: {'; '.join(problems)}.")
    if given and not points:
        raise ReviewError(
            f"No point of the answer could be checked, so nothing was stored. {warnings[0]} "
            "Is it an answer for this session and --compaction?"
        )
    points = [_in_sentences(point, points, messages) for point in points]
    return Checked(Review(tuple(points), n_unchecked), warnings)


def _parse(answer: str) -> list[Any]:
    given = _list_in(answer)
    if given is None:
        raise ReviewError("The answer is not a whole JSON list of points, so nothing was stored. Ask the model again.")
    if len(given) > _MOST_POINTS:
        raise ReviewError(f"The answer has over {_MOST_POINTS} points, so nothing was stored. Ask the model again.")
    return given


def _list_in(answer: str) -> list[Any] | None:
    """The answer's list. It may be in a code fence, and come after reasoning or a draft."""
    decoder = json.JSONDecoder(strict=False)
    with suppress(ValueError, RecursionError):
        if isinstance(whole := decoder.decode(answer.strip().strip("`").removeprefix("json")), list):
            return whole
    found, end, n_tried = None, 0, 0
    for opening in _LIST_OF_OBJECTS.finditer(answer):
        if opening["field"] or opening.start() < end:
            continue
        n_tried += 1
        if n_tried > _MOST_DRAFTS:
            return None
        try:
            found, end = decoder.raw_decode(answer, opening.start())
        except (ValueError, RecursionError):
            # If the last list is cut short, an earlier draft must not be taken for the answer.
            found = None
    return found


class _Messages:
    """What the user and the assistant said, by line."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._on_line: defaultdict[int, list[tuple[Speaker, Quotable]]] = defaultdict(list)
        for block in spoken(blocks):
            self._on_line[block.line].append((block.speaker, Quotable(clean(block.text))))

    def find(self, line: int, quote: str) -> Passage | None:
        """The words on a line that a quote points at."""
        # The packet was masked already, and masking part of a message need not give the same as masking all of it.
        for words in (quote, clean(quote)):
            for speaker, message in self._on_line.get(line, ()):
                if place := message.find(words):
                    return Passage(line, speaker, message.text[place])
        return None

    def widened(self, passage: Passage, others: Sequence[Passage]) -> Passage:
        """A passage as whole sentences, since half of one can say the opposite. It takes in none of the others."""
        for _, message in self._on_line[passage.line]:
            if place := message.find(passage.text):
                cuts = [cut for cut in sentences(message.text) if cut.start < place.stop and place.start < cut.end]
                start = min([place.start, *(cut.start for cut in cuts)])
                end = max([place.stop, *(cut.end for cut in cuts)])
                whole = message.text[start:end]
                beside = [each.text for each in others if each.line == passage.line]
                if len(whole) <= _LONGEST_QUOTE and not any(
                    text in whole and not overlap(text, passage.text) for text in beside
                ):
                    return passage._replace(text=whole)
        return passage


def _in_sentences(point: Point, points: Sequence[Point], messages: _Messages) -> Point:
    others = [quote for other in points if other is not point for quote in other.quotes]
    return point._replace(quotes=tuple(dict.fromkeys(messages.widened(quote, others) for quote in point.quotes)))


def _point(fields: Any, messages: _Messages, problems: list[str]) -> Point:
    if not isinstance(fields, dict):
        raise _BadFieldError("it is not an object")
    kind = _choice(fields, "kind", POINT_KINDS)
    status = _choice(fields, "status", list(Status))
    stands = status is Status.STANDS
    survival = _choice(fields, "survival", list(Coverage)) if stands else Coverage.DROPPED
    quotes = tuple(dict.fromkeys(_quotes(fields.get("quotes"), messages, problems)))
    if not quotes:
        raise _BadFieldError("it has no quote that could be checked")
    worth = 2 if fields.get("worth") in (2, "2") else 1
    return Point(quotes[:_MOST_QUOTES], kind, status, survival, worth if stands else 0)


def _choice(fields: dict[str, Any], name: str, allowed: Sequence[_Choice]) -> _Choice:
    given = str(fields.get(name)).strip().lower()
    for choice in allowed:
        if choice == given:
            return choice
    raise _BadFieldError(f"its {name} is not one of {', '.join(allowed)}")


def _quotes(given: Any, messages: _Messages, problems: list[str]) -> Iterator[Passage]:
    for number, quote in enumerate(given[: 2 * _MOST_QUOTES] if isinstance(given, list) else (), 1):
        line, text = (str(quote.get("line")), quote.get("text")) if isinstance(quote, dict) else ("", None)
        if not (re.fullmatch("[0-9]{1,9}", line) and isinstance(text, str) and any(map(str.isalnum, text))):
            problems.append(f"quote {number} lacks a line or a text")
        elif len(text) > 2 * _LONGEST_QUOTE:
            problems.append(f"quote {number} is far more than a sentence or two")
        elif passage := messages.find(int(line), text.encode(errors="replace").decode()):
            yield passage
        else:
            problems.append(f"quote {number} is not on line {line}")


def _is_harmless(fields: Any) -> bool:
    """Whether a point that was dropped was, by the model's own account, no loss."""
    return isinstance(fields, dict) and (
        fields.get("status") == Status.OVERRULED or fields.get("survival") == Coverage.KEPT
    )
