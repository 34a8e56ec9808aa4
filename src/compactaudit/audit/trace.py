"""The quote test: where any name or sentence was said, and what became of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rapidfuzz import fuzz

from compactaudit.audit.items import Extractor, extract
from compactaudit.audit.pipeline import audit_file
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter, Block, Channel
from compactaudit.errors import CompactAuditError
from compactaudit.model import Audit, Family, Kind, Options, Progress, Scope, Speaker, no_progress
from compactaudit.names.finder import Named, find_names, quote
from compactaudit.names.matching import NUMBERED, Name, Reach, canonical
from compactaudit.names.tokens import names_in
from compactaudit.statements.finding import Statement
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.words import fold

_ITEM_ID = re.compile(r"k[a-z2-7]{7}")
_LONGEST = 2000
_MOST_WORDS_IN_A_NAME = 3
_CLOSE_ENOUGH = 85


def trace_text(
    text: str, path: Path, options: Options, progress: Progress = no_progress, extractor: Extractor = extract
) -> list[Audit]:
    """Audit one name, sentence or item id. An audit has no item where it was not said before that compaction."""
    text = " ".join(clean(text).split()).strip('`"“”')
    if not any(map(str.isalnum, text)) or len(text) > _LONGEST:
        raise CompactAuditError(f"Give a name, a sentence or an item id of up to {_LONGEST:,} characters to trace.")
    audits = audit_file(path, options, progress, extractor=partial(find_traced, text, extractor))
    return [replace(audit, consequences=()) for audit in audits]


def find_traced(
    text: str, extractor: Extractor, sides: BeforeAfter, after: After, activity: Activity, scope: Scope
) -> Iterator[Draft]:
    """The item for one name, sentence or id, if it was said before the compaction."""
    if _ITEM_ID.fullmatch(text):
        yield from (drafts := [each for each in extractor(sides, after, activity, scope) if each.item.id == text])
        if drafts:
            return
    blocks = [block for block in sides.before if block.speaker is not Speaker.HARNESS]
    n_words = len(text.split())
    statement = _as_statement(text, blocks) if n_words > 1 else None
    if statement and n_words >= _MOST_WORDS_IN_A_NAME:
        # Where the extractor has the same statement, or one that this is part of, its item is the one to show.
        words = fold(statement.text.encode())
        for draft in extractor(sides, after, activity, Scope.CONVERSATION):
            own = fold(draft.item.text.encode())
            if draft.item.family is Family.STATEMENT and (words in own or fuzz.ratio(own, words) >= _CLOSE_ENOUGH):
                yield draft
                return
    if n_words <= _MOST_WORDS_IN_A_NAME and (named := _as_name(text, blocks, sides, activity)):
        yield after.name(named)
    elif statement and (n_words > _MOST_WORDS_IN_A_NAME or statement.text == text):
        yield after.statement(statement)


def _as_name(text: str, blocks: list[Block], sides: BeforeAfter, activity: Activity) -> Named | None:
    shapes = [found for found in names_in(text, True) if len(found.text) >= len(text) - 2]
    kind = Kind.REFERENCE if NUMBERED.fullmatch(text) else shapes[0].kind if shapes else Kind.CONCEPT
    name = Name.parse(shapes[0].text if shapes else text, kind)
    said = [
        (block, haystack.text[match.start : match.end])
        for block in blocks
        if any(anchor in fold(block.text.encode()) for anchor in name.anchors)
        and (match := name.find(haystack := Haystack(block.text), Reach.PROSE))
    ]
    if not said:
        return None
    key, lines = canonical(name.text, kind), tuple(dict.fromkeys(block.line for block, _ in said))
    for named in find_names(sides.before, Scope.CONVERSATION, activity.folders(sides.compaction.line)):
        if key == named.canonical or name.text in named.name.spellings:
            return named._replace(lines=tuple(sorted({*lines, *named.lines})))
    block, spelling = min(said, key=lambda pair: pair[0].channel is not Channel.PROSE)
    return Named(name, key, block.speaker, lines, quote(clean(block.text), spelling), 1.0, block.line)


def _as_statement(text: str, blocks: list[Block]) -> Statement | None:
    """The passage that a sentence quotes, perhaps from memory."""
    words = fold(text.lower().encode())
    said = [block for block in blocks if words in fold(block.text.lower().encode())]
    prose = [
        block
        for block in blocks
        if block.channel in (Channel.PROSE, Channel.CHOICE) and len(block.text) >= len(text) // 2
    ]
    if not said:
        near = [
            (found, block)
            for block in prose
            if (found := fuzz.partial_ratio_alignment(text.lower(), block.text.lower(), score_cutoff=_CLOSE_ENOUGH))
        ]
        if not near:
            return None
        found, block = max(near, key=lambda pair: pair[0].score)
        start = block.text.rfind(" ", 0, found.dest_start + 1) + 1
        text, said = block.text[start : (block.text + " ").find(" ", found.dest_end - 1)].strip(), [block]
    speaker = min(said, key=lambda block: block not in prose).speaker
    kind = Kind.RULE if speaker is Speaker.USER else Kind.ERROR if speaker is Speaker.TOOL else Kind.DECISION
    return Statement(kind, text, speaker, tuple(dict.fromkeys(block.line for block in said)), 1.0)
