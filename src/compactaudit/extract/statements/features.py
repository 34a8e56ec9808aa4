"""Describes each sentence to the model: its words, its cues, and its place in the conversation."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from compactaudit.extract.statements.cues import cues_of, tokens_of
from compactaudit.extract.statements.plain import Plain, plainly
from compactaudit.extract.statements.types import Message, Unit
from compactaudit.model import Speaker

_MARKS = re.compile(r"NOT|(?<!\S)_\w{1,20}_(?!\w)|\*\*(?:[Nn]o|[Ss]kip|[Dd]rop|[Kk]eep|[Dd]on)")
_NO_NEED = re.compile(r" no (?:\S+ ){1,4}(?:needed|required|necessary)")


class Described(NamedTuple):
    """A sentence as the model sees it."""

    message: int
    """The index of its message."""
    unit: Unit
    by_user: bool
    tokens: list[str]
    features: set[str]
    """Words and pairs of words; `@cue`; and its setting, as `=fact` or `=place@cue`."""
    plain: Plain | None


def describe(messages: Sequence[Message]) -> Iterator[Described]:
    """Every sentence of the user's and the assistant's."""
    asked: set[str] = set()
    for index, (block, units) in enumerate(messages):
        if block.speaker is Speaker.SUMMARY or not units:
            continue
        by_user = block.speaker is Speaker.USER
        shared = _message_setting(messages, index, asked)
        cues: list[set[str]] = []
        for unit in units:
            tokens = tokens_of(unit.text)
            own = cues_of(tokens)
            features = {*tokens, *map(" ".join, pairwise(tokens)), *own, *shared, *_unit_setting(unit, tokens)}
            features.update(map("=after".__add__, cues[-1]) if cues else ["=first"])
            if unit is units[-1]:
                features.add("=last")
            if plain := plainly(tokens, own, by_user):
                features.update(("=plain", f"=plain {plain.kind}"))
            cues.append(own)
            yield Described(index, unit, by_user, tokens, features, plain)
        if by_user:
            asked = set().union(*cues)
        else:
            asked = set().union(*cues[-2:]) if _speaker(messages, index + 1) is Speaker.USER else set()


def _speaker(messages: Sequence[Message], index: int) -> Speaker | None:
    return messages[index].block.speaker if 0 <= index < len(messages) else None


def _message_setting(messages: Sequence[Message], index: int, asked: set[str]) -> list[str]:
    block, units = messages[index]
    setting = [f"=sentences{min(len(units).bit_length(), 7)}", *("=reply" + cue for cue in asked)]
    if _speaker(messages, index - 1) is not block.speaker:
        setting.append("=opens turn")
    if _speaker(messages, index + 1) is not block.speaker:
        setting.append("=ends turn")
    if block.call or (block.speaker is Speaker.ASSISTANT and block.text.startswith("# ")):
        setting.append("=plan")
    if block.speaker is Speaker.USER and index and any("?" in unit.text for unit in messages[index - 1].units[-3:]):
        setting.append("=was asked")
    return setting


def _unit_setting(unit: Unit, tokens: list[str]) -> list[str]:
    text = unit.text
    ending = text.rstrip("*")[-1:]
    setting = ["=" + unit.shape, f"=words{min((len(tokens) ** 2).bit_length(), 11)}", *_above(unit.heading, unit.lead)]
    setting.append(f"=ends {ending if ending in '?:.!' else ''}")
    if not unit.opens_line:
        setting.append("=inside line")
    if "**" in text:
        setting.append("=opens bold" if text.startswith("**") else "=bold")
    if text.startswith(("`", "**`")):
        setting.append("=opens code")
    if _MARKS.search(text):
        setting.append("@stress")
    if "no" in tokens and _NO_NEED.search(" ".join(tokens)):
        setting.append("@needless")
    return setting


@lru_cache(maxsize=64)
def _above(heading: str, lead: str) -> set[str]:
    """The cues of the heading and the lead-in, and their words when they are few."""
    found: set[str] = set()
    for tokens in map(tokens_of, (heading, lead)):
        found.update("=under" + cue for cue in cues_of(tokens))
        found.update("=under " + word for word in (tokens[1:] if len(tokens) < 7 else ()))
    return found
