"""The rules and choices that the previous compaction's summary carries forward."""

import re
from collections.abc import Iterator

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.cues import spaced, tokens_of
from compactaudit.statements.finding.features import describe
from compactaudit.statements.finding.plain import Plain, plainly
from compactaudit.statements.finding.scorer import Scorer
from compactaudit.statements.finding.types import Message, Shape, Statement, Unit
from compactaudit.statements.matching.terms import terms_of

_USER = r"\buser(?:s)? (?:\w+ly |also |has |had ){0,2}"
_REPORTED = (
    (re.compile(rf"{_USER}(?:rejected|declined|ruled out|decided against|vetoed|turned down) "), Kind.REJECTED),
    (
        re.compile(
            rf"{_USER}(?:prefers|insists|insisted|requires|forbids|forbade|does not want|doesnt want"
            r"|(?:preference|rule)s? :"
            r"|(?:said|asked|instructed|told|wants|requested|stated|specified|emphasi[sz]ed)(?: me| us| that)? "
            r"(?:not to|to not|(?:to )?(?:never|always|only|avoid|leave)|no))\b"
        ),
        Kind.RULE,
    ),
    (re.compile(rf"{_USER}(?:chose|decided|picked|selected|opted|settled on) "), Kind.DECISION),
)
_LISTS = (
    (re.compile(r"\b(?:rejected|ruled out|out of scope|non goals)\b"), Kind.REJECTED),
    (
        re.compile(r"\b(?:constraints|(?:user|users|standing) (?:rules|preferences|instructions))\b|^\^ rules"),
        Kind.RULE,
    ),
    (re.compile(r"\bdecisions\b"), Kind.DECISION),
)
_ATTRIBUTED = re.compile(r"\buser(?:s)? (?:\w+ly )?(?:said|messages?|asked|stated|instructed|feedback|wants|:)")
_ORDER = re.compile(r"\^ (?:\w+ (?:\w+ )?: )?(?:never|always|do not|dont|leave|use .{1,60} , not) ")
_QUOTATION = re.compile(r"[\"“]([^\"“”]{8,})(?:[\"”]|$)")
_PICK = re.compile(r"(?i)\b(?:option|approach) [1-9a-e]\b|\b(?:explicitly|requested|chose)\b")
_SECOND_HAND = 0.85
"""A summary's account weighs less than the words themselves."""


def find_carried(message: Message, scorer: Scorer) -> Iterator[Statement]:
    """Only what the summary plainly gives as a rule or a choice."""
    block, quoting = message.block, False
    for unit in message.units:
        quoting = unit.text.startswith(('"', "“")) or (quoting and not unit.opens_line)
        text = unit.text
        if quoting:
            quotation = _QUOTATION.match(text if text[0] in '"“' else '"' + text)
            text = quotation[1] if quotation else ""
        if (plain := _judge(text, unit, quoting, scorer)) and plain.kind and _says_something(text):
            yield Statement(plain.kind, text, block.speaker, (block.line,), round(plain.weight * _SECOND_HAND, 3))


def _says_something(text: str) -> bool:
    """Whether it is more than a pick of an option that the summary does not give."""
    return len(set(terms_of(_PICK.sub("", text)))) > 1


def _judge(text: str, unit: Unit, quoted: bool, scorer: Scorer) -> Plain | None:
    tokens = tokens_of(text)
    words = " ".join(tokens) + " "
    if tokens[-1] == ":" or unit.shape is Shape.HEADING:
        return None
    above = " ".join(tokens_of(unit.lead or unit.heading)[:9]) if unit.shape is not Shape.PARAGRAPH else ""
    listed = next((kind for pattern, kind in _LISTS if unit.opens_line and pattern.search(above)), None)
    reported = next((kind for pattern, kind in _REPORTED if "user" in words and pattern.search(words)), None)
    by_user = quoted or listed is Kind.RULE or any((_ORDER.match(words), *map(_ATTRIBUTED.search, (above, words))))
    if plain := plainly(spaced(tokens), by_user):
        if not by_user or listed or reported:
            return plain
        # A summary lists the user's passing requests too, so the model has its say, as it does on the user's own words.
        alone = unit._replace(text=text, shape=Shape.PARAGRAPH, heading="", lead="")
        [sentence] = describe([Message(Block(0, Speaker.USER, Channel.PROSE, text), [alone])])
        return plain._replace(weight=scorer.least_weight(plain, sentence))
    return Plain(reported, 0.7) if reported else Plain(listed, 0.5) if listed else None
