"""Puts the losses that matter most first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ahocorasick_rs import BytesAhoCorasick

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Family, Item, Kind, Speaker

_COINED_NAME = 2
_TIER = {
    Kind.RULE: 0,
    Kind.FACT: 0,
    Kind.FINDING: 1,
    Kind.REJECTED: 1,
    Kind.DECISION: 1,
    Kind.OPEN: 1,
    Kind.ERROR: 3,
    Kind.PASTE: 3,
}
_OUT_OF_A_TOOL = 0.29


def ranked(items: Iterable[Item]) -> tuple[Item, ...]:
    """The user's rules and facts, then choices and open work, then names coined here, then guesses and minor names."""

    def place(item: Item) -> tuple[bool, bool, int, bool, float, int, str]:
        tier = _TIER.get(item.kind, _COINED_NAME)
        is_minor = item.is_minor and item.family is Family.NAME
        return is_minor, not item.is_known, tier, item.superseded_by is not None, -item.weight, item.lines[0], item.id

    return tuple(sorted(items, key=place))


def demote_echoes(items: Sequence[Item], before: Sequence[Block]) -> list[Item]:
    """Lower the weight of each lost name that a tool had printed before anyone said it."""
    lost = [item for item in items if item.survival.lost and item.family is Family.NAME and not item.is_minor]
    automaton = BytesAhoCorasick([item.text.encode() for item in lost])
    last = max((item.lines[0] for item in lost), default=0)
    echoes: set[str] = set()
    for block in before:
        if block.speaker is Speaker.TOOL and block.line < last and block.channel is not Channel.PROSE:
            found = {match[0] for match in automaton.find_matches_as_indexes(block.text.encode(), overlapping=True)}
            echoes.update(lost[number].id for number in found if block.line < lost[number].lines[0])
    return [replace(item, weight=item.weight * _OUT_OF_A_TOOL) if item.id in echoes else item for item in items]
