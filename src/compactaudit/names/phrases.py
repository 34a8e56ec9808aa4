"""Names of more than one word: numbered references, commands, and terms coined in the conversation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from compactaudit.model import Kind
from compactaudit.names.tokens import Found, is_file_name
from compactaudit.names.vocabulary import KEYWORDS, VAGUE
from compactaudit.text.words import FUNCTION_WORDS, is_everyday, word_set

_NUMBER = re.compile(r"(?:#|PR |pr (?<!\wpr )|[Ii]ssue )(\d{1,6})(?![\w-]|\.\d)")
_NUMBER_HINTS = [f"{mark}{digit}" for mark in ("#", "PR ", "pr ", "ssue ") for digit in range(10)]
_WORD_BEFORE = re.compile(r"([\w./-]*)[ *]{0,3}$")
_REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")
_LISTED = word_set("""
    approach attempt bug case change checkpoint color colour comment commit concern example finding fix image item line
    number option phase point problem question round rule run scenario session step suggestion task tasks test
""")
_TRACKED = word_set("closes fixes mr pr prs request resolves")
_RUNTIMES = word_set("Django Go Java Node PHP Postgres PostgreSQL Python Rails React Ruby Rust version")
_NAMING = r"(?:call(?:ed|ing)? (?:it|this|that|them)|called|named|dubbed|known as) (?:the |an? )?"
_IN_CONTEXT = (
    (
        Kind.VERSION,
        [f"{runtime} {digit}" for runtime in _RUNTIMES for digit in range(10)],
        rf"\b(?:{'|'.join(sorted(_RUNTIMES))}) (\d+\.\d+)(?!\.?\d)",
    ),
    (Kind.VERSION, ["==", ">=", "~="], r"\w[=>~]=(\d+\.\d+)(?!\.?\d)"),
    (Kind.CONCEPT, ["==", ">=", "~="], r"\b([a-z][\w-]{2,40}+)[=>~]=\d+\.\d"),
    (
        Kind.CONCEPT,
        ["call it", "call th", "called", "calling", "named", "dubbed", "known as"],
        rf"\b{_NAMING}[\"“*]+([a-z]{{3,}}(?:[ -][a-z]{{3,}}){{0,2}})[\"”*]",
    ),
    (Kind.PATH, ["T /", "H /", "E /"], r"(?:GET|POST|PUT|PATCH|DELETE) (/[a-z][\w-]+)(?![\w/-]|\.\w)"),
    (Kind.COMMIT, ["ommit "], r"ommit `?(\d{7,12})\b"),
    (Kind.REFERENCE, ["RFC ", "PEP "], r"\b((?:RFC|PEP) \d{1,5})\b"),
)
"""A kind, the words without which its pattern is not worth running, and the pattern, whose group is the name."""
_HINTS = AhoCorasick([*_NUMBER_HINTS, *(hint for _, hints, _ in _IN_CONTEXT for hint in hints)])
_COMMAND = re.compile(
    r"([a-z][\w-]+(?= (?:[a-z]|-[a-z]\b))(?: [a-z][\w:-]*){0,2}(?: --?[a-z][\w-]*){0,2})(?: <[\w-]+>)?"
)
_STRESSED = re.compile(r"\*\*([a-z]+(?:-[a-z]+)+)\*\*")
_PREFIXES = ("non-", "re-", "pre-", "un-")
_EVERYDAY_COMMAND = re.compile(r"git \w+$|(?:awk|cat|cd|chmod|cp|echo|find|grep|head|ls|mkdir|mv|rm|sed|sort|tail|wc) ")
_SPACED_PATH = re.compile(r"(?:[A-Za-z]:\\|~?/|\w+[/\\])[\w./\\()-]*(?: [\w][\w./\\()-]*){1,4}")
_NOUN_PHRASE = re.compile(r" (?:the|a|an|each|its|our|no) (\"?)([a-z]{3,}) ([a-z]{3,})\b")
_MOST_TERMS = 6
_FEWEST_USES = 4


def names_in_context(text: str) -> Iterator[Found]:
    """What is a name only by the words or marks around it: a runtime's version, a route, a term in bold."""
    seen = set(_HINTS.find_matches_as_strings(text, overlapping=True))
    if not seen.isdisjoint(_NUMBER_HINTS):
        yield from _references(text)
    for kind, hints, pattern in _IN_CONTEXT if seen else ():
        if not seen.isdisjoint(hints):
            yield from (Found(kind, name) for name in re.findall(pattern, text))
    for term in _STRESSED.findall(text):
        if all(map(_is_nounlike, term.split("-"))) and not term.startswith(_PREFIXES):
            yield Found(Kind.CONCEPT, term)


def _references(text: str) -> Iterator[Found]:
    """Issue and pull request numbers. A numbered point in a list is neither."""
    for match in _NUMBER.finditer(text):
        before = _WORD_BEFORE.search(text[max(match.start() - 60, 0) : match.start()])
        word = before[1].lower() if before else ""
        is_small, is_heading = len(match[1]) < 2, text.startswith((":", "*"), match.end())
        if match[0][0] != "#":
            if not is_small:
                yield Found(Kind.REFERENCE, match[0])
        elif _REPOSITORY.fullmatch(word) and text[match.start() - 1] != " ":
            yield Found(Kind.REFERENCE, word + match[0])
        elif (
            word in _TRACKED
            or (word == "issue" and not (is_small and (is_heading or text[match.start() - 6] == "I")))
            or not (is_small or word in _LISTED or _is_colour(text, match))
        ):
            yield Found(Kind.REFERENCE, match[0])


def _is_colour(text: str, match: re.Match[str]) -> bool:
    return len(match[1]) == 6 or match[1][0] == "0" or text.startswith(";", match.end())


def spaced_name(span: str) -> Found | None:
    """The command or path that a span in backticks is, when it has spaces in it."""
    if _SPACED_PATH.fullmatch(span) and is_file_name(span) and not is_file_name(span.split()[0]):
        return Found(Kind.PATH, span.replace("\\", "/"))
    if not (command := _COMMAND.fullmatch(span)) or _EVERYDAY_COMMAND.match(span):
        return None
    span, words = command[1], span.split()
    is_code_or_prose = words[0] in KEYWORDS | FUNCTION_WORDS or words[1] in KEYWORDS - {"list", "new", "set", "mod"}
    has_hash = any(word.isalnum() and sum(map(str.isdigit, word)) > 2 for word in span.split())
    return None if is_code_or_prose or has_hash or not span.islower() else Found(Kind.CONCEPT, span)


def coined_terms(prose: Iterable[str]) -> list[str]:
    """Pairs of words that the conversation keeps using as one noun, such as "shadow branch"."""
    uses: Counter[str] = Counter()
    for text in prose:
        pairs = {(first, second): bool(quote) for quote, first, second in _NOUN_PHRASE.findall(text)}
        for (first, second), quoted in pairs.items():
            if _is_nounlike(first) and _is_nounlike(second) and not (first.endswith("s") or second.endswith("s")):
                uses[f"{first} {second}"] += 1 + 2 * quoted
    return [term for term, count in uses.most_common(_MOST_TERMS) if count >= _FEWEST_USES]


def _is_nounlike(word: str) -> bool:
    return is_everyday(word) and word not in FUNCTION_WORDS and word not in VAGUE and not word.endswith(("ed", "ly"))
