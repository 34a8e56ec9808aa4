"""What happened after a compaction that may be its cost: work done again, words said again, rules broken."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.effects import changes_something
from compactaudit.lazy import lazy
from compactaudit.matching.haystack import around
from compactaudit.matching.paths import absolute
from compactaudit.matching.sentences import Passages, Sentence, compare
from compactaudit.matching.words import FUNCTION_WORDS
from compactaudit.model import CHOICE_KINDS, Consequence, Item, Kind, Speaker
from compactaudit.prohibitions import Prohibition, find_prohibitions
from compactaudit.safety import clean, one_line
from compactaudit.transcript.types import Block, Call, Channel, Stretch

CHARACTERS_PER_TOKEN = 4
"""A rule of thumb. No tokenizer is run, so every cost is rough."""

_TEXT_LIMIT = 240
_LONGEST_MESSAGE = 1500
"""A longer message is mostly pasted."""
_FEWEST_WORDS = 3
_NUMBERED_LINE = lazy(r"^ *(\d+)[→\t](.*)", re.MULTILINE)
_DURATION = lazy(r"(?<![\d.])[\d.]+ ?m?s\b")
_WORD = lazy(r"[^\W_]{2,}")


class Redone(NamedTuple):
    """The total of one kind of work done again."""

    times: int
    tokens: int


def redone(consequences: Iterable[Consequence], *kinds: str) -> Redone:
    """How many consequences are of these kinds, and roughly what they cost."""
    costs = [each.tokens for each in consequences if each.kind in kinds]
    return Redone(len(costs), sum(costs))


def find_consequences(stretch: Stretch, items: Sequence[Item]) -> list[Consequence]:
    """What followed a compaction, up to the next one: possible breaches, repeated statements, then work done again."""
    lost = [item for item in items if item.kind in CHOICE_KINDS and item.survival.lost and not item.superseded_by]
    lost = [item for item in lost if item.lines]
    return [*_breaches(stretch, lost), *_repeats(stretch, lost), *_rereads(stretch), *_reruns(stretch)]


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


def _numbered(output: str) -> dict[str, str]:
    """A read's lines by their numbers. Output that has no numbers is taken whole."""
    return dict(_NUMBERED_LINE.findall(output)) or ({"": output} if output.strip() else {})


def _rereads(stretch: Stretch) -> Iterator[Consequence]:
    """Reads that mostly showed lines which the compaction had removed. Equal lines show that nothing changed."""
    wanted = {call.path for _, call in _results(stretch.following) if call.path and not call.changes_file}
    restored = {path for path, _, text in (each.text.partition("\n") for each in stretch.attachments) if text}
    wanted -= {absolute(path, "") for path in restored}
    preserved = {call.id for _, call in _results(stretch.preserved)}
    removed: dict[str, dict[str, _Read]] = {}
    for block, call in _results(stretch.before):
        if call.path is None or call.path not in wanted:
            continue
        if call.changes_file or call.id in preserved:
            removed.pop(call.path, None)
        else:
            lines = {number: _Read(text, block.line) for number, text in _numbered(block.text).items()}
            removed.setdefault(call.path, {}).update(lines)
    for block, call in _results(stretch.following):
        if call.path is None or call.path not in removed:
            continue
        lines_now = {} if call.changes_file else _numbered(block.text)
        # Once a line is back in the context, reading it yet again is not the compaction's doing.
        again = {number: removed[call.path].pop(number) for number in lines_now if number in removed[call.path]}
        if call.changes_file or any(read.text != lines_now[number] for number, read in again.items()):
            del removed[call.path]
        elif again and 2 * len(again) >= len(lines_now):
            tokens = _tokens(block) * len(again) // len(lines_now)
            yield Consequence("reread", _shown(call.path), max(r.line for r in again.values()), block.line, tokens)


def _reruns(stretch: Stretch) -> Iterator[Consequence]:
    """Commands that printed the same as before the compaction, with no file changed between the two runs."""
    preserved = {call.id for _, call in _results(stretch.preserved)}
    removed: dict[str, Block] = {}
    seen = set()
    for block, call in _results(reversed(stretch.before)):
        if changes_something(call):
            break
        if call.command and call.command not in seen and call.id not in preserved:
            removed[call.command] = block
        seen.add(call.command)
    for block, call in _results(stretch.following if removed else ()):
        if changes_something(call):
            return
        ran = removed.pop(call.command or "", None)
        if ran and block.text.strip() and _DURATION.sub("", block.text) == _DURATION.sub("", ran.text):
            yield Consequence("rerun", _shown(call.command or ""), ran.line, block.line, _tokens(block))


def _tokens(block: Block) -> int:
    return math.ceil(len(block.text) / CHARACTERS_PER_TOKEN)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text.lower()) if word not in FUNCTION_WORDS}


def _repeats(stretch: Stretch, lost: Sequence[Item]) -> Iterator[Consequence]:
    typed = [
        (block, _stems(block.text))
        for block in (stretch.following if lost else ())
        if block.speaker is Speaker.USER and block.channel is Channel.PROSE and len(block.text) <= _LONGEST_MESSAGE
    ]
    for item in lost if typed else ():
        stems = _stems(item.text)
        fewest = max(min(_FEWEST_WORDS, len(stems)), len(stems) / 2, 2)
        for block, its_stems in typed:
            # Comparing sentences is slow, so shared words pick the few pairs that are worth it.
            if len(stems & its_stems) < fewest:
                continue
            said = clean(block.text)
            found = compare(Sentence(item.text, item.kind, item.answers), Passages(said))
            if not found.survival.lost:
                text = one_line(found.closest or said, _TEXT_LIMIT)
                yield Consequence("repeated", text, max(item.lines), block.line, item=item.id)
                break


def _breaches(stretch: Stretch, lost: Sequence[Item]) -> Iterator[Consequence]:
    for item in lost:
        if item.kind is not Kind.RULE:
            continue
        still_forbidden = find_prohibitions(item.closest or "")
        for prohibition in find_prohibitions(item.text):
            if prohibition not in still_forbidden and (found := _first_breach(stretch, item, prohibition)):
                yield found
                break


def _first_breach(stretch: Stretch, rule: Item, prohibition: Prohibition) -> Consequence | None:
    """The first call to break a rule, unless the user raised the subject again or it was broken before it was lost."""
    said = max(rule.lines)
    since = [block for block in stretch.before if block.line > said]
    proposal = ""
    for index, block in enumerate([*since, *stretch.following]):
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
