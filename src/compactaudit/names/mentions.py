"""Walks a conversation and notes every place where a name is mentioned."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, filterfalse
from typing import NamedTuple

from compactaudit.conversation.types import Block, Channel, characters_in
from compactaudit.errors import TranscriptError
from compactaudit.model import Kind, Scope, Speaker
from compactaudit.names.lookalikes import is_utility_classes
from compactaudit.names.phrases import coined_terms, names_in_context, spaced_name
from compactaudit.names.tokens import TOKEN, Found, names_in
from compactaudit.text.markdown import code_spans
from compactaudit.text.masking import MASK, clean
from compactaudit.text.pastes import LONG_PASTE, is_log, pasted_spans
from compactaudit.text.paths import is_scratch
from compactaudit.text.shorthand import spelled_out
from compactaudit.text.words import everyday_words, is_everyday

_MOST_CHARACTERS = 16_000_000
"""Four times what a context of a million tokens holds."""
_PUNCTUATION = ',;:.!?"*)|'
_SPAN = re.compile(r"`([^`\n]{1,300})`")
_NOT_WHOLE = re.compile(r"(?:diff --git a/\S+|---|\+\+\+) [ab]/| -run [^\s`]+")
"""The sides of a diff, and a pattern that picks tests by the start of their names."""
_TAG = re.compile(r"</?[a-z]+(?:[_-][a-z]+)+>")
"""What a front end wraps a message in."""
_CLASS_LIST = re.compile(r"""class(?:Name)?=["'][^"'\n]{0,400} [^"'\n]{0,400}["']""")
_FIELD = re.compile(r"""(?<![\w./-])[a-z][\w.]{0,60}+(?:"?[ ]?=[ ]?\S*|"?:\s)""")
_STACK_FRAME = re.compile(r"  at [^\n]{1,300}:\d+\)?(?: \{)?$", re.MULTILINE)
_MASKED = re.compile(rf"(?:\b\w{{2,12}}://[^\s/]{{0,200}}?:)?{re.escape(MASK)}(?:@\S+)?")
_LEFT_OUT = (
    (MASK, _MASKED),
    (" b/", _NOT_WHOLE),
    (" -run ", _NOT_WHOLE),
    ("  at ", _STACK_FRAME),
    ("class", _CLASS_LIST),
)
"""Each pattern, after a text without which it is not worth running."""
_ONE_NAME = re.compile(r"[*&<\[\]]{0,3}([^\s()=,\"'<>]+(?:<[\w-]+>[^\s()=,\"']*)*?)(?:\(.*\)|[>:]|:\d[\d:-]*)?")


class Setting(IntEnum):
    """What surrounds a mention, the most telling first."""

    PROSE = 0
    CODE = 1
    PASTED = 2
    """Someone else's writing in the user's message, too short to be an item of its own."""
    TOUCHED = 3
    """The path of a file that was read or changed."""
    OUTPUT = 4
    """A program's output in a message, too short to be an item of its own."""
    TOOL = 5
    """Thinking, tool traffic and long pastes, which only `--scope all` reads."""


class Mention(NamedTuple):
    """A passage that mentions a name."""

    setting: Setting
    line: int
    speaker: Speaker
    text: str
    """The whole passage, masked."""


def find_mentions(blocks: Sequence[Block], scope: Scope, cwds: Sequence[str]) -> dict[Found, list[Mention]]:
    """Each spelling with its mentions, in order. Prose must already be masked."""
    if scope is Scope.ALL and characters_in(blocks) > _MOST_CHARACTERS:
        raise TranscriptError(
            f"--scope all reads at most {_MOST_CHARACTERS:,} characters before a compaction. Use the default scope."
        )
    mentions: dict[Found, list[Mention]] = {}
    prose = []
    for block in blocks:
        for mention in _passages(block, scope, cwds):
            if not mention.text:
                continue
            for found in dict.fromkeys(_names(mention)):
                mentions.setdefault(found, []).append(mention)
            if mention.setting is Setting.PROSE:
                prose.append(mention)
    for term in coined_terms(mention.text for mention in prose):
        mentions[Found(Kind.CONCEPT, term)] = [mention for mention in prose if term in mention.text]
    return mentions


def _passages(block: Block, scope: Scope, cwds: Sequence[str]) -> Iterator[Mention]:
    line, speaker, call = block.line, block.speaker, block.call
    if block.channel in (Channel.PROSE, Channel.CHOICE):
        text = unicodedata.normalize("NFC", block.text)
        position = 0
        for start, end in [*(pasted_spans(text) if speaker is Speaker.USER else ()), (len(text), len(text))]:
            own, pasted, position = text[position:start], text[start:end], end
            for setting, piece in _prose_and_code(own, Setting.PROSE):
                yield Mention(setting, line, speaker, piece)
            if pasted and len(pasted) < LONG_PASTE:
                for setting, piece in _prose_and_code(pasted, Setting.OUTPUT if is_log(pasted) else Setting.PASTED):
                    yield Mention(setting, line, speaker, piece)
            elif pasted and scope is Scope.ALL:
                yield Mention(Setting.TOOL, line, speaker, pasted)
        return
    if block.channel is Channel.RESULT and call and call.path and not block.failed and not is_scratch(call.path, cwds):
        verb = "Changed" if call.changes_file else "Read"
        yield Mention(Setting.TOUCHED, line, Speaker.TOOL, f"{verb} {clean(call.path)}")
    if scope is Scope.ALL and speaker is not Speaker.HARNESS:
        yield Mention(Setting.TOOL, line, speaker, clean(block.text))


def _prose_and_code(text: str, prose: Setting) -> Iterator[tuple[Setting, str]]:
    """A text's fenced blocks, without their fences, and what lies between them, which has the setting `prose`."""
    position = 0
    for start, end in code_spans(text):
        yield prose, text[position:start]
        fenced = text[start:end].partition("\n")[2].rstrip("`~")
        yield Setting.OUTPUT if is_log(fenced) else Setting.CODE, fenced
        position = end
    yield prose, text[position:]


def _searchable(mention: Mention) -> str:
    """A passage with its shorthand spelled out, and without the parts that only look like names."""
    text = mention.text
    if mention.setting is Setting.PROSE:
        text = _TAG.sub(" ", spelled_out(text))
    elif mention.setting is Setting.OUTPUT:
        text = _FIELD.sub(" ", text)
    for hint, pattern in _LEFT_OUT:
        if hint in text:
            text = pattern.sub(" ", text)
    return text


def _names(mention: Mention) -> Iterable[Found]:
    if mention.setting is Setting.TOUCHED:
        return [Found(Kind.PATH, mention.text.partition(" ")[2])]
    text = _searchable(mention)
    found: list[Found] = []
    if mention.setting in (Setting.PROSE, Setting.PASTED):
        found += names_in_context(text)
        pieces = _SPAN.split(text)
        for place in range(1, len(pieces), 2):
            names, pieces[place] = _read_span(pieces[place])
            found += names
        text = " ".join(pieces)
    runs = dict.fromkeys(filterfalse(everyday_words().__contains__, text.split()))
    found += chain.from_iterable(map(_names_in_run, runs))
    return found


@lru_cache(maxsize=1 << 16)
def _names_in_run(run: str) -> tuple[Found, ...]:
    """Most runs between spaces have been seen before, and most of the rest are a word and its punctuation."""
    word = run.strip(_PUNCTUATION)
    if not word or (word[1:].islower() and is_everyday(word)):
        return ()
    return tuple([found for token in TOKEN.findall(run) for found in names_in(token, False)])


@lru_cache(maxsize=1 << 14)
def _read_span(span: str) -> tuple[tuple[Found, ...], str]:
    """The name that a span in backticks is, and what is left of the span to search."""
    if is_utility_classes(span):
        return (), ""
    if (whole := _ONE_NAME.fullmatch(span)) and (
        names := names_in(whole[1] + ("(" if span.endswith(")") else ""), True)
    ):
        return names, span[whole.end(1) :]
    if " " in span and (name := spaced_name(span)):
        return (name,), "" if name.kind is Kind.PATH else span
    return (), span
