"""What happened after a compaction that may be its cost: work done again, words said again, rules broken."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from compactaudit.matching.sentences import Passages, Sentence, compare
from compactaudit.matching.words import FUNCTION_WORDS
from compactaudit.model import CHOICE_KINDS, Consequence, Item, Kind, Speaker
from compactaudit.prohibitions import Prohibition, find_prohibitions
from compactaudit.safety import clean, one_line
from compactaudit.transcript.types import Block, Call, Channel, Stretch

CHARACTERS_PER_TOKEN = 4
"""A rule of thumb. No tokenizer is run, so every cost is rough."""

_TEXT_LIMIT = 240
_SHORTEST_OUTPUT = 80
"""Less than this is an acknowledgement, and nobody runs a command again to see it."""
_LONGEST_MESSAGE = 1500
"""A longer message is mostly pasted."""
_FEWEST_WORDS = 3
_WORD = re.compile(r"[^\W_]{2,}")


class Redone(NamedTuple):
    """The total of one kind of work done again."""

    times: int
    tokens: int


def redone(consequences: Iterable[Consequence], *kinds: str) -> Redone:
    """How many consequences are of these kinds, and roughly what they cost."""
    costs = [each.tokens for each in consequences if each.kind in kinds]
    return Redone(len(costs), sum(costs))


def find_consequences(stretch: Stretch, items: Sequence[Item]) -> tuple[Consequence, ...]:
    """What followed a compaction, up to the next one: possible breaches, repeated statements, then work done again."""
    if not stretch.following:
        return ()
    lost = [item for item in items if item.kind in CHOICE_KINDS and item.survival.lost and not item.superseded_by]
    return (*_breaches(stretch, lost), *_repeats(stretch, lost), *_work_done_again(stretch))


def _shown(text: str) -> str:
    return one_line(clean(text), _TEXT_LIMIT)


def _results(blocks: Iterable[Block]) -> Iterator[tuple[Block, Call]]:
    """The output of each tool call that succeeded."""
    return ((b, b.call) for b in blocks if b.channel is Channel.RESULT and b.call and not b.failed)


def _work_done_again(stretch: Stretch) -> Iterator[Consequence]:
    """Reads and commands that printed what the compaction had removed. Equal output shows that nothing changed."""
    preserved = {call.id for _, call in _results(stretch.preserved)}
    reads: dict[str, list[Block]] = {}
    runs: dict[str, Block] = {}
    for block, call in _results(stretch.before):
        if call.path and (call.changes_file or call.id in preserved):
            reads.pop(call.path, None)
        if call.changes_file:
            runs.clear()
        elif call.id in preserved:
            runs.pop(call.command or "", None)
        elif call.path:
            reads.setdefault(call.path, []).append(block)
        elif call.command:
            runs[call.command] = block
    for block in stretch.attachments:
        path, _, contents = block.text.partition("\n")
        if contents:
            reads.pop(path, None)
    yield from _done_again(stretch.following, reads, runs)


def _done_again(
    blocks: Iterable[Block], reads: dict[str, list[Block]], runs: dict[str, Block]
) -> Iterator[Consequence]:
    counted: dict[str, list[str]] = {}
    for block, call in _results(blocks):
        output, tokens = block.text, len(block.text) // CHARACTERS_PER_TOKEN
        if call.changes_file:
            reads.pop(call.path or "", None)
            runs.clear()
        elif call.path in reads and call.path and output[_SHORTEST_OUTPUT:]:
            earlier = next((each for each in reversed(reads[call.path]) if output in each.text), None)
            # Once the text is back in the context, reading it yet again is not the compaction's doing.
            if earlier and not any(output in text for text in counted.get(call.path, ())):
                yield Consequence("reread", _shown(call.path), earlier.line, block.line, tokens)
            counted.setdefault(call.path, []).append(output)
        elif (
            call.command and (ran := runs.pop(call.command, None)) and output == ran.text and output[_SHORTEST_OUTPUT:]
        ):
            yield Consequence("rerun", _shown(call.command), ran.line, block.line, tokens)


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
        for block, its_stems in typed:
            # Comparing sentences is slow, so shared words pick the few pairs that are worth it.
            if len(stems & its_stems) < max(_FEWEST_WORDS, len(stems) / 2):
                continue
            said = clean(block.text)
            found = compare(Sentence(item.text), Passages(said))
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
    """The first call to break a rule, unless the user raised the subject again or it was broken while in the context."""
    said = max(rule.lines)
    since = [block for block in stretch.before if block.line > said]
    proposal = ""
    for index, block in enumerate([*since, *stretch.following]):
        if block.speaker is Speaker.ASSISTANT and block.channel is Channel.PROSE:
            proposal = block.text[-300:] if "?" in block.text[-300:] else ""
        elif block.speaker is Speaker.USER and prohibition.is_named_in(f"{proposal} {block.question} {block.text}"):
            return None
        elif block.channel is Channel.CALL and block.call and prohibition.is_broken_by(block.call):
            if index < len(since):
                return None
            done = block.call.command or f"{block.call.tool} {block.call.path}"
            return Consequence("breach", _shown(done), said, block.line, item=rule.id)
    return None
