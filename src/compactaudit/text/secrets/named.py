"""Secrets known by the name that they are given: in a setting, a header, an option, a call or a sentence."""

import re
import string
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from compactaudit.text.secrets import Span
from compactaudit.text.secrets.telling import Telling, telling_of
from compactaudit.text.secrets.values import (
    is_expression,
    is_generated,
    is_location,
    is_random,
    is_stand_in,
    is_words,
    word_share,
)
from compactaudit.text.words import is_everyday

_JUDGED = 300
"""The characters of a value that decide. The rest is read only if it is a secret, so that the work stays linear."""
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_OPENINGS = ("${", "api ", "access ", "secret ", "private ", "license ", "licence ")
"""What belongs to a name although it is set apart, as in "API key"."""
_LINK_AND_VALUE = r"""
    (?P<rest>[A-Za-z0-9_-]{0,40}+) (?P<closed>(?:(?!'s[ ])\\?["'`]|\*\*){0,2}+\[?\]?\)?)
    (?: (?: ,?\s{0,40}\\?"?(?:Parameter)?[vV]alue\\?"?[ ]?[:=][ ]?  # a record of a name and a value
          | </key>\s{0,40}<string> | >\s{0,40}<!\[CDATA\[ | >\n\s{0,40}(?=[^<\s]{1,300}\s{1,40}</)  # an element
          | [ ]\{[^{}]{0,200}?default[ ]{1,20}=[ ] | [ ]\{[ ](?=["'])    # a block with a default
          | [ ]?(?:\|\||\?\?)[ ]? | (?P<default>:-)                     # a default
          | (?::[ ]?[\w\[\]|&'. ]{1,30}?(?=[ ]=[ ]) | [ ]string(?=[ ]=))?  # a type
            [ \t]{0,40}+ (?P<sign>:=|\?=|=>|<-|=(?!=)|:(?!:)|：|>(?=[^<\s]{1,300}</)) (?:\*\*)?[ \t]{0,40}+
        ) (?:(?:!!str|&[a-z_-]{1,30})[ ](?=[\w"']))?                    # YAML's tag or anchor
        (?P<block>[|>]-?)? (?P<below>\n\s{0,40}(?:```\w{0,10}\n|-[ ])?)?
      | (?P<said> (?:[ ](?:for|of|to|on)(?:[ ][\w.@'-]{1,30}){1,4}?)?
                  (?:[ ]\([^()\n]{1,30}\)|,[^,\n]{1,30},)?
                  (?:[ ](?:is|was|ist|es|est|é)(?:[ ]now)?:?(?:[ ]|\n\s{0,9}(?:```\w{0,10}\n)?)
                    |:[ ]|'s[ ]|[ ](?:->|[-–—→])[ ]) | [ ]?[は是为][ ]? )
      | (?P<argument> \( | ,[ ]? ) (?=["'])
      | (?P<beside> [ ](?:to|--body|--value|<<<)[ ] | [ ]?\|[ ] | [ \t]{1,8} )
    )
    (?: \[?[bfr@]?(?P<quote>"{3}|\\?["'`]|“) (?P<quoted>(?:(?!(?P=quote))(?:[^\n”\\]|\\.)){1,300}+) (?=(?P=quote)|”)
      | \\?["'`]?(?P<bare>[!\#-&(-_a-~À-ӿ]) )
"""
_BARE = re.compile(r"""(?:(?![,;&][A-Za-z_][\w.-]{0,40}=(?!=|\s|$)|\\[n"]|</)[!#-&(-_a-~À-ӿ]|["'`](?=\w{3}))*+""")
_TRAILING = ".,;:)]}>*\\"
_GOES_ON = re.compile(r" [\w(]|[,)]")
"""After a plain word, this shows it to be prose or an argument."""
_VARIABLE = re.compile(r"[A-Za-z]+(?:_[A-Za-z]+)+|[a-z]+(?:[A-Z][a-z]*)+|(?:[A-Z]+[a-z]+){2,}|_\w+")
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_COMMIT = re.compile(r"[0-9a-f]{7,12}|[0-9a-f]{40}")
_ONE_TOKEN = re.compile(r"[A-Za-z0-9][\w!@#$%^&*+/.~?-]*=*")


class _Link(Enum):
    """What joins a name to its value."""

    SETTING = auto()
    """`NAME=value` in capitals, an XML element or an option: the value is a literal even without quotes."""
    ASSIGNMENT = auto()
    """`name = value` or `name: value`, which may be code."""
    SENTENCE = auto()
    """`the name is value`, or a value on the line below."""
    NEARNESS = auto()
    """Only a space, or the next cell or argument."""


class _Pair(NamedTuple):
    """A telling name and the value that follows it."""

    name: str
    link: _Link
    value: str
    is_quoted: bool
    following: str


@cache
def _link_and_value() -> re.Pattern[str]:
    return re.compile(_LINK_AND_VALUE, re.VERBOSE)


def _link(name: str, match: re.Match[str]) -> _Link:
    if name.startswith("--") and (match["beside"] == " " or match["sign"] == "="):
        return _Link.SETTING
    if match["argument"]:
        is_setter = match["argument"] == "(" and name.rpartition(".")[2].lower().startswith(("set", "with"))
        before_name = match.end("rest") - len(name)
        is_definition = name.isupper() and match.string.endswith(("('", '("'), 0, before_name)
        return _Link.ASSIGNMENT if is_setter or is_definition else _Link.NEARNESS
    if match["beside"]:
        return _Link.NEARNESS
    if match["said"] or (match["below"] and not match["block"]):
        return _Link.SENTENCE
    is_tight = match["sign"] == "=" and match.end("sign") == match.start("bare")
    is_setting = match["sign"] == ">" or match["default"] or (is_tight and (name.isupper() or name == "Pwd"))
    return _Link.SETTING if is_setting else _Link.ASSIGNMENT


def _is_secret(pair: _Pair) -> bool:
    value, telling = pair.value, telling_of(pair.name)
    is_loose = pair.link in (_Link.SENTENCE, _Link.NEARNESS)
    if is_stand_in(value) or is_location(value) or (is_loose and not _ONE_TOKEN.fullmatch(value)):
        return False
    if not pair.is_quoted and is_expression(value):
        return False
    if _UUID.fullmatch(value):
        return telling > Telling.KEY or (pair.name.isupper() and "KEY" in pair.name)
    if pair.link is _Link.NEARNESS and _COMMIT.fullmatch(value):
        return len(value) == 40 and (telling > Telling.KEY or pair.name.isupper())
    if is_generated(value):
        return True
    if len(value) >= 10 and is_random(value) and _ONE_TOKEN.fullmatch(value) and telling is Telling.KEY:
        return pair.link is _Link.SETTING and pair.name.isupper()
    if telling > Telling.KEY and value.isdigit() and len(value) >= 12:
        return True
    if telling is Telling.KEY or len(value) < (3 if telling is Telling.PASSWORD else 6):
        return False
    if pair.link is _Link.SENTENCE and telling is Telling.PASSWORD:
        return pair.is_quoted or (value.isalnum() and not value.isalpha()) or not is_words(value)
    if is_loose or telling is Telling.TOKEN:
        is_sure = pair.link is not _Link.NEARNESS or telling is Telling.PASSWORD
        return is_sure and bool(_ONE_TOKEN.fullmatch(value)) and not is_words(value)
    return _is_literal(pair, telling)


def _is_literal(pair: _Pair, telling: Telling) -> bool:
    """Whether the value of a password or a secret is the thing itself, and not code or prose about it."""
    value = pair.value
    if pair.is_quoted:
        is_variable_name = value.isupper() and bool(_VARIABLE.fullmatch(value))
        is_message = " " in value and value[0].isupper()
        return not (is_variable_name or (is_message and is_words(value)))
    if pair.link is _Link.SETTING:
        return telling is Telling.PASSWORD or not value.isdigit()
    if _VARIABLE.fullmatch(value) and word_share(value) > 0.5:
        return False
    if telling is Telling.SECRET and (pair.name.lower() == "secret" or not any(map(str.isalpha, value))):
        return not is_words(value)
    is_plain_word = value.isalpha() and is_everyday(value)
    return not (is_plain_word and (telling is Telling.SECRET or _GOES_ON.match(pair.following)))


def _start_of_name(text: str, inside: int) -> int:
    floor = max(inside - 40, 0)
    before = text[floor:inside].rstrip(_NAME_CHARACTERS)
    opening = next(filter(before.lower().endswith, _OPENINGS), "")
    return floor + len(before) - len(opening)


def _end_of_bare(text: str, start: int, limit: int) -> int:
    """Where an unquoted value ends: at a space, the next setting, or the punctuation that follows it."""
    value = _BARE.match(text, start, limit)
    return start + len(value[0].rstrip(_TRAILING)) if value else start


def named_values(text: str, words: Iterable[Span]) -> Iterator[Span]:
    """Each secret that follows a telling name. `words` are the places of the telling words, in order of their ends."""
    done = 0
    for word_start, word_end in words:
        if word_end <= done or not (match := _link_and_value().match(text, word_end)):
            continue
        done = match.end("rest")
        name = text[_start_of_name(text, word_start) : done]
        # In `${NAME:?message}` and `${NAME:0:8}` the shell gives no value. In `${NAME:default}` Spring does.
        is_expansion = name.startswith("${") and match["sign"] == ":" and not (match["bare"] or "").isalpha()
        if telling_of(name) is Telling.NOT or is_expansion:
            continue
        is_quoted = bool(match["quoted"])
        start, end = match.span("quoted" if is_quoted else "bare")
        if not is_quoted:
            end = _end_of_bare(text, start, start + _JUDGED)
        if _is_secret(_Pair(name, _link(name, match), text[start:end], is_quoted, following=text[end : end + 2])):
            done = end if is_quoted else _end_of_bare(text, start, len(text))
            yield start, done
