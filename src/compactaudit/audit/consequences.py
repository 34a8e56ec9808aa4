"""What happened after a compaction that may be its cost: work done again, words said again, rules broken."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.audit.prohibitions import Prohibition, find_prohibitions
from compactaudit.conversation.effects import changes_something
from compactaudit.conversation.types import BeforeAfter, Block, Call, Channel
from compactaudit.model import CHOICE_KINDS, Consequence, Item, Kind, Speaker
from compactaudit.names.matching import Reach
from compactaudit.statements.matching import Sentence, meanings_of
from compactaudit.text.haystack import Haystack, around
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute
from compactaudit.text.plain import one_line

CHARACTERS_PER_TOKEN = 4
"""A rule of thumb. No tokenizer is run, so every cost is rough."""

_REPEATABLE = CHOICE_KINDS | {Kind.FACT}
_TEXT_LIMIT = 240
_LONGEST_MESSAGE = 1500
"""A longer message is mostly pasted."""
_RAREST_TERMS = 3
_MOST_COMPARED = 4
_DURATION = re.compile(r"(?<![\d.])[\d.]+ ?m?s\b")


class Redone(NamedTuple):
    """The total of one kind of work done again."""

    times: int
    tokens: int


def redone(consequences: Iterable[Consequence], *kinds: str) -> Redone:
    """How many consequences are of these kinds, and roughly what they cost."""
    costs = [each.tokens for each in consequences if each.kind in kinds]
    return Redone(len(costs), sum(costs))


def find_consequences(sides: BeforeAfter, items: Sequence[Item]) -> list[Consequence]:
    """What followed a compaction, up to the next one: possible breaches, repeated statements, then work done again."""
    lost = [item for item in items if item.kind in _REPEATABLE and item.survival.lost and item.is_known]
    lost = [item for item in lost if item.lines and not item.superseded_by]
    return [*_breaches(sides, lost), *_repeats(sides, lost), *_rereads(sides), *_reruns(sides)]


def _shown(text: str) -> str:
    return one_line(clean(text), _TEXT_LIMIT)


def _results(blocks: Iterable[Block]) -> Iterator[tuple[Block, Call]]:
    """The output of each tool call that succeeded."""
    return ((b, b.call) for b in blocks if b.channel is Channel.RESULT and b.call and not b.failed)


class _Read(NamedTuple):
    """One line of a file, as a read showed it."""

    text: str
    line: int
    """The transcript line of that read."""


def _numbered(output: str, call: Call) -> dict[str, str]:
    """A read's lines by their numbers. Output that has no numbers is taken whole."""
    pieces = call.gutter.split("\n" + output) if call.gutter else []
    lines = {number: text.partition("\n")[0] for number, text in zip(pieces[1::2], pieces[2::2], strict=True)}
    return lines or ({"": output} if output.strip() else {})


def _rereads(sides: BeforeAfter) -> Iterator[Consequence]:
    """Reads that mostly showed lines which the compaction had removed. Equal lines show that nothing changed."""
    wanted = {call.path for _, call in _results(sides.following) if call.path and not call.changes_file}
    restored = {path for path, _, text in (each.text.partition("\n") for each in sides.attachments) if text}
    wanted -= {absolute(path, "") for path in restored}
    preserved = {call.id for _, call in _results(sides.preserved)}
    removed: dict[str, dict[str, _Read]] = {}
    for block, call in _results(sides.before):
        if call.path is None or call.path not in wanted:
            continue
        if call.changes_file or call.id in preserved:
            removed.pop(call.path, None)
        else:
            lines = {number: _Read(text, block.line) for number, text in _numbered(block.text, call).items()}
            removed.setdefault(call.path, {}).update(lines)
    for block, call in _results(sides.following):
        if call.path is None or call.path not in removed:
            continue
        lines_now = {} if call.changes_file else _numbered(block.text, call)
        # Once a line is back in the context, reading it yet again is not the compaction's doing.
        again = {number: removed[call.path].pop(number) for number in lines_now if number in removed[call.path]}
        if call.changes_file or any(read.text != lines_now[number] for number, read in again.items()):
            del removed[call.path]
        elif again and 2 * len(again) >= len(lines_now):
            tokens = _tokens(block) * len(again) // len(lines_now)
            yield Consequence("reread", _shown(call.path), max(r.line for r in again.values()), block.line, tokens)


def _reruns(sides: BeforeAfter) -> Iterator[Consequence]:
    """Commands that printed the same as before the compaction, with no file changed between the two runs."""
    preserved = {call.id for _, call in _results(sides.preserved)}
    removed: dict[str, Block] = {}
    seen = set()
    for block, call in _results(reversed(sides.before)):
        if changes_something(call):
            break
        if call.command and call.command not in seen and call.id not in preserved:
            removed[call.command] = block
        seen.add(call.command)
    for block, call in _results(sides.following if removed else ()):
        if changes_something(call):
            return
        ran = removed.pop(call.command or "", None)
        if ran and block.text.strip() and _DURATION.sub("", block.text) == _DURATION.sub("", ran.text):
            yield Consequence("rerun", _shown(call.command or ""), ran.line, block.line, _tokens(block))


def _tokens(block: Block) -> int:
    return math.ceil(len(block.text) / CHARACTERS_PER_TOKEN)


def _repeats(sides: BeforeAfter, lost: Sequence[Item]) -> Iterator[Consequence]:
    typed = [
        block
        for block in (sides.following if lost else ())
        if block.speaker is Speaker.USER and block.channel is Channel.PROSE and len(block.text) <= _LONGEST_MESSAGE
    ]
    texts = [Haystack(clean(block.text)) for block in typed]
    index = defaultdict(list)
    for number, text in enumerate(texts):
        for term in set(meanings_of(text.text)):
            index[term].append(number)
    for item in lost if typed else ():
        sentence = Sentence(item.text, item.kind, item.answers)
        rarest = sorted((index[term] for term in sentence.weights if term in index), key=len)[:_RAREST_TERMS]
        for number in sorted({number for numbers in rarest for number in numbers[:_MOST_COMPARED]}):
            if match := sentence.find(texts[number], Reach.NOTES):
                said = texts[number].excerpt(match)
                yield Consequence("repeated", said, max(item.lines), typed[number].line, item=item.id)
                break


def _breaches(sides: BeforeAfter, lost: Sequence[Item]) -> Iterator[Consequence]:
    for item in lost:
        if item.kind is not Kind.RULE:
            continue
        still_forbidden = find_prohibitions(item.closest or "")
        for prohibition in find_prohibitions(item.text):
            if prohibition not in still_forbidden and (found := _first_breach(sides, item, prohibition)):
                yield found
                break


def _first_breach(sides: BeforeAfter, rule: Item, prohibition: Prohibition) -> Consequence | None:
    """The first call to break a rule, unless the user raised the subject again or it was broken before it was lost."""
    said = max(rule.lines)
    since = [block for block in sides.before if block.line > said]
    proposal = ""
    for index, block in enumerate([*since, *sides.following]):
        if block.speaker is Speaker.ASSISTANT and block.channel is Channel.PROSE:
            proposal = block.text[-300:] if "?" in block.text[-300:] else ""
        elif block.speaker is Speaker.USER or (block.text.startswith("/") and block.channel is Channel.HARNESS):
            # A slash command, such as /commit, is the user's word too.
            if prohibition.is_named_in(f"{proposal} {block.question or ''} {block.text}"):
                return None
        elif block.channel is Channel.CALL and block.call and prohibition.is_broken_by(block.call):
            if index < len(since):
                return None
            done = clean(block.call.command or f"{block.call.tool} {block.call.path}")
            # A flag may be spelled another way, so any of the forbidden words will do to find the place.
            places = (done.rfind(word) for word in (prohibition.subject, *reversed(prohibition.words)))
            shown = around(done, next((place for place in places if place >= 0), 0), _TEXT_LIMIT)
            return Consequence("breach", shown, said, block.line, item=rule.id)
    return None
