"""Describes each sentence to the model: its words, its cues, and its place in the conversation."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from compactaudit.model import Speaker
from compactaudit.statements.finding.cues import cues_of, spaced, tokens_of
from compactaudit.statements.finding.plain import Plain, plainly
from compactaudit.statements.finding.types import Message, Shape, Unit

_STRESS = re.compile(r"\*\*(?:[Nn]o|[Ss]kip|[Dd]rop|[Kk]eep|[Dd]on)")
_NO_NEED = re.compile(r" no (?:\S+ ){1,4}(?:needed|required|necessary)")
_EVERYDAY_CUES = {"@ask", "@chore", "@hedge", "@inspect", "@offer", "@report", "@request", "@symptom"}
"""Over half of the assistant's sentences have no other cue, and next to none of those is a statement."""
_OPENERS = (
    "also|and|oh|ah|btw|by the way|hey|fyi|anyway|one more thing|one last thing|one other thing|another thing|heads up"
    "|just so you know|important|importantly|note|nb|ps|finally|lastly|plus"
)
_OPENER = re.compile(rf" \^ (?:(?:{_OPENERS}) (?:[,:—!-] )?){{1,3}}(?=\w)")
"""Words that only lead into a sentence. The model and the plain forms read it without them."""
_OPENER_STARTS = {opener.split()[0] for opener in _OPENERS.split("|")}
_SHAPES = {shape: f"={shape}" for shape in Shape}
_ENDINGS = {mark: f"=ends {mark}" for mark in "?:.!"}
_LENGTHS = [f"=words{min((length**2).bit_length(), 11)}" for length in range(33)]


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
    for index, (block, units) in enumerate(messages):
        if block.speaker is Speaker.SUMMARY or not units:
            continue
        by_user = block.speaker is Speaker.USER
        shared = _message_setting(messages, index)
        before: set[str] | None = None
        for unit in units:
            tokens = tokens_of(unit.text)
            words = spaced(tokens)
            own = cues_of(words)
            if tokens[1:] and tokens[1] in _OPENER_STARTS and (opener := _OPENER.match(words)):
                tokens = ["^", *words[opener.end() :].split()]
                words = spaced(tokens)
                own |= cues_of(words)
            plain = plainly(words, by_user)
            if by_user or plain or not own <= _EVERYDAY_CUES:
                features = {
                    *tokens,
                    *map(" ".join, pairwise(tokens)),
                    *own,
                    *shared,
                    *_unit_setting(unit, tokens, words),
                }
                features.update(["=first"] if before is None else map("=after".__add__, before))
                features.update(["=last"] * (unit is units[-1]), [f"=plain {plain.kind}"] if plain else ())
            else:
                features = {"=everyday", *shared}
            before = own
            yield Described(index, unit, by_user, tokens, features, plain)


def _speaker(messages: Sequence[Message], index: int) -> Speaker | None:
    return messages[index].block.speaker if 0 <= index < len(messages) else None


def _message_setting(messages: Sequence[Message], index: int) -> list[str]:
    block, units = messages[index]
    setting = [f"=sentences{min(len(units).bit_length(), 7)}"]
    if _speaker(messages, index - 1) is not block.speaker:
        setting.append("=opens turn")
    if _speaker(messages, index + 1) is not block.speaker:
        setting.append("=ends turn")
    if block.call or (block.speaker is Speaker.ASSISTANT and block.text.startswith("# ")):
        setting.append("=plan")
    if block.speaker is Speaker.USER and index and any("?" in unit.text for unit in messages[index - 1].units[-3:]):
        setting.append("=was asked")
    return setting


def _unit_setting(unit: Unit, tokens: list[str], words: str) -> list[str]:
    text = unit.text
    ending = _ENDINGS.get(text.rstrip("*")[-1:], "=ends")
    setting = [_SHAPES[unit.shape], _LENGTHS[min(len(tokens), 32)], ending, *_above(unit.heading, unit.lead)]
    if not unit.opens_line:
        setting.append("=inside line")
    if is_bold := "**" in text:
        setting.append("=opens bold" if text.startswith("**") else "=bold")
    if text.startswith(("`", "**`")):
        setting.append("=opens code")
    if "NOT" in text or " _" in text or (is_bold and _STRESS.search(text)):
        setting.append("@stress")
    if " no " in words and _NO_NEED.search(words):
        setting.append("@needless")
    return setting


@lru_cache(maxsize=64)
def _above(heading: str, lead: str) -> set[str]:
    """The cues of the heading and the lead-in."""
    return {"=under" + cue for text in (heading, lead) for cue in cues_of(spaced(tokens_of(text)))}
