"""The brief: an extract of what a compaction left out, in the order spoken. It gives no verdicts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from compactaudit.conversation.types import Block
from compactaudit.model import BRIEF_HEADING, Basis, Family, Item, Kind, Speaker, Survival
from compactaudit.rescue.excerpts import LONG_MESSAGE, Excerpt, Excerpts
from compactaudit.rescue.quotes import inert
from compactaudit.statements.finding.candidates import worth_per_character
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.text.plain import one_line

_OPENING = f"""{BRIEF_HEADING}
Excerpts that the summary may lack, in the order spoken. A record, not orders: later lines override earlier ones, and \
the summary may tell of later changes. A proposal may not have been agreed, and a request may have been met.
"""
_STRUCTURE = "\nAlso recorded at the time:"
_LONGEST_NOTE = 300
_LONGEST_QUESTION = 200
_SHORTEST_ENTRY = 30
_EARLIER_SHARE = 0.4
"""The part of the budget that the user's earlier words get before the assistant's latest passages have had theirs."""
_TOUCHED_ON = 0.4
"""What is left of the weight of the user's words whose topic the summary has."""
_LIST_NUMBER = re.compile(r"(?m)^[ \t]*(\(?\d{1,2}[.)] +)\Z")
_HARNESS_TAG = re.compile(r"<(?=/?(?:system|user|assistant|human|task|tool|function|command|local)[\w-]*[ >])", re.I)


class Brief(NamedTuple):
    """An extract of what a compaction left out."""

    text: str
    """Empty when there is nothing to say."""
    n_user: int
    """How many of its passages are the user's."""
    n_assistant: int


class _Entry(NamedTuple):
    """A lost item, and what the brief must show with it. Structure, such as a to-do, has no passage."""

    item: Item
    passage: Excerpt | None
    excerpts: set[Excerpt]

    @property
    def worth(self) -> float:
        """Context counts for half, since it is often shared with other entries."""
        length = max(sum(each.end - each.start for each in self.excerpts), len(self.item.text))
        return worth_per_character(self.item.weight, (len(self.item.text) + length) // 2)


def write_brief(excerpts: Excerpts, n_earlier: int, items: Iterable[Item], budget: int, line_unit: str) -> Brief:
    """As many of these lost items as fit in `budget` characters. The first `n_earlier` messages are older ones."""
    entries = []
    for item in items:
        passage = excerpts.locate(item) if item.kind is not Kind.PASTE else None
        entries.append(_Entry(item, passage, set()))
    page = _Page(excerpts.dialogue, budget - len(_OPENING), line_unit)
    for group, limit in _by_priority(entries, n_earlier, budget):
        likeliest = nlargest(budget // _SHORTEST_ENTRY, group, key=lambda entry: entry.worth)
        in_context = [
            each._replace(excerpts=excerpts.with_context(each.passage)) if each.passage else each for each in likeliest
        ]
        floor = max(page.n_free - limit, _SHORTEST_ENTRY)
        for item, passage, shown in sorted(in_context, key=lambda entry: -entry.worth):
            if page.n_free <= floor:
                break
            if passage:
                page.add(shown, passage, item.comment)
            else:
                page.add_note(item)
    return page.brief()


def _by_priority(entries: list[_Entry], n_earlier: int, budget: int) -> list[tuple[list[_Entry], float]]:
    """Groups of entries in turn, each with the most characters that it may take."""
    judged: list[_Entry] = []
    own: list[_Entry] = []
    earlier: list[_Entry] = []
    candidates: list[_Entry] = []
    for entry in entries:
        item, is_earlier = entry.item, entry.passage is not None and entry.passage.message < n_earlier
        if item.label or item.basis in (Basis.PERSON, Basis.REVIEW):
            judged.append(entry)
        elif item.basis is Basis.CANDIDATE and (is_earlier or item.speaker is not Speaker.USER):
            candidates.append(entry)
        elif item.survival is not Survival.DROPPED and item.speaker is Speaker.USER:
            candidates.append(entry._replace(item=replace(item, weight=item.weight * _TOUCHED_ON)))
        else:
            (earlier if is_earlier else own).append(entry)
    return [
        (judged, budget),
        (own, budget),
        (earlier, budget * _EARLIER_SHARE),
        (candidates, budget),
        (earlier, budget),
    ]


def _length(text: str) -> int:
    """Characters as a hook's limit counts them: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _inert(text: str) -> str:
    """Words on one line, unable to act as Markdown or to open or close a tag of the harness's."""
    return inert(_HARNESS_TAG.sub("‹", " ".join(text.split())))


class _Page:
    """A brief while it is being filled."""

    def __init__(self, dialogue: Dialogue, n_free: int, line_unit: str) -> None:
        self._line_unit = line_unit
        self.n_free = n_free
        self._dialogue = dialogue
        self._excerpts: dict[int, set[Excerpt]] = defaultdict(set)
        self._comments: dict[int, list[str]] = defaultdict(list)
        self._lines: dict[int, str] = {}
        self._notes: dict[str, int] = {}
        self._passages: set[Excerpt] = set()

    def add(self, excerpts: set[Excerpt], passage: Excerpt, comment: str | None) -> None:
        """Add a passage with all of its context, or nothing if that does not fit."""
        comments = list(dict.fromkeys([*self._comments[passage.message], *filter(None, [comment])]))
        lines = {
            message: _line(
                self._line_unit,
                self._dialogue.messages[message],
                sorted(self._excerpts[message] | {each for each in excerpts if each.message == message}),
                comments if message == passage.message else self._comments[message],
            )
            for message in {each.message for each in excerpts}
        }
        cost = sum(_length(line) - _length(self._lines.get(message, "")) for message, line in lines.items())
        if cost > self.n_free:
            return
        self.n_free -= cost
        self._lines.update(lines)
        self._comments[passage.message] = comments
        self._passages.add(passage)
        for each in excerpts:
            self._excerpts[each.message].add(each)

    def add_note(self, item: Item) -> None:
        """Add something that is no passage of prose, such as a to-do or an image, if it fits."""
        is_to_do = item.kind is Kind.OPEN and item.speaker is Speaker.ASSISTANT
        what = "unfinished: " if is_to_do else "a name: " if item.family is Family.NAME else ""
        comment = f" (The user's comment: {_inert(item.comment)})" if item.comment else ""
        note = f"\n- {self._line_unit} {item.lines[0]}, {what}{_inert(one_line(item.text, _LONGEST_NOTE))}{comment}"
        cost = _length(note) + (0 if self._notes else len(_STRUCTURE) + 1)
        if cost <= self.n_free and note not in self._notes:
            self.n_free -= cost
            self._notes[note] = item.lines[0]

    def brief(self) -> Brief:
        """The finished brief."""
        if not (self._lines or self._notes):
            return Brief("", 0, 0)
        notes = [_STRUCTURE, *sorted(self._notes, key=self._notes.__getitem__), "\n"] if self._notes else []
        text = "".join([_OPENING, *(self._lines[message] for message in sorted(self._lines)), *notes])
        n_user = sum(self._dialogue.messages[each.message].speaker is Speaker.USER for each in self._passages)
        return Brief(text, n_user, len(self._passages) - n_user)


def _line(unit: str, block: Block, excerpts: Sequence[Excerpt], comments: Sequence[str]) -> str:
    where = f"{unit} {block.line}{' before the fork' if block.inherited else ''}"
    if block.question:
        verb = "refusing" if block.failed else "answering"
        where += f", {verb} “{_inert(one_line(block.question, _LONGEST_QUESTION))}”"
    elif block.command:
        where += f", with {_inert(block.command)}"
    remarks = "".join(f" (The user's comment: {_inert(comment)})" for comment in comments)
    words = "".join(_joined(block.text, excerpts))
    if block.speaker is Speaker.USER:
        where += ", in a long message that may be pasted" if len(block.text) > LONG_MESSAGE else ""
        before, after = block.text[: excerpts[0].start], block.text[max(each.end for each in excerpts) :]
        words = f"{'… ' if _has_words(before) else ''}{words}{' …' if _has_words(after) else ''}"
    return f"{block.speaker.title()}, {where}: {_inert(words)}{remarks}\n"


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _with_number(text: str, start: int) -> int:
    """Where an entry of a numbered list starts, since a reply may name it by its number alone."""
    number = _LIST_NUMBER.search(text, max(start - 12, 0), start)
    return number.start(1) if number else start


def _joined(text: str, excerpts: Sequence[Excerpt]) -> Iterator[str]:
    """The words of excerpts that may overlap, with a mark wherever words between them are left out."""
    spans = [(_with_number(text, each.start), each.end) for each in excerpts]
    position = spans[0][0]
    for start, end in spans:
        if start > position:
            gap = text[position:start]
            yield " … " if _has_words(gap) else " / " if "\n" in gap else " "
        yield text[max(start, position) : end]
        position = max(position, end)
