"""Reduces words to terms, so that inflections, case styles and common synonyms compare equal."""

import re
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from compactaudit.text.words import FUNCTION_WORDS, is_unspaced, name_parts, word_set

_EMPTY = FUNCTION_WORDS | word_set("""
    absolutely actually agree agreed ah alone already alright always anyhow anymore anyone anything anyway anywhere
    appreciate aren assistant avoid basically believe best better btw cannot cant certainly cool couldn definitely
    didn doesn doesnt don dont else entirely even ever every everything everywhere exactly fine fyi get gets getting
    go goes going gone gonna good got great haven hello hey hi hmm honestly however imo instead isn kind kindly know
    lean leave left like likely literally ll look looks lot made make makes making many maybe mean means much myself
    nah need needed needs never nope nothing obviously oh ok okay per perhaps please pls pretty prior probably put
    quite rather re really recommend recommendation recommended remember right said say says seem seems shouldn simply
    since something somewhere sound sounds still stuff suggest sure take tbh thanks themselves thing things think
    though took totally toward towards tried try ugh unless use used user uses using ve want wanted wants wasn way well
    whatever whenever won wouldn yeah yep yes yourself yup
""")
"""Words that say nothing of a statement's topic."""

_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate(_NUMBERS.split(), 2)},
    **{word: str(value * 10) for value, word in enumerate(_TENS.split(), 2)},
    "fifteen": "15",
    "twice": "2",
}
_SAME_WORD = {
    **NUMBER_WORDS,
    "wrote": "write",
    "written": "write",
    "kept": "keep",
    "ran": "run",
    "built": "build",
    "shown": "show",
    "sent": "send",
    "told": "tell",
    "broke": "break",
    "broken": "break",
    "held": "hold",
    "thrown": "throw",
    "rewritten": "rewrite",
    "caught": "catch",
    "found": "find",
    "given": "give",
    "gave": "give",
    "hidden": "hide",
    "began": "begin",
}
_PRODUCT = re.compile(
    r"\b[A-Z][a-z]+(?:DB|JS|MQ|S?QL)\b|\b(?:WebSockets?|(?:Java|Type)Script|Git(?:Hub|Lab)|FastAPI)\b"
)
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:i[sz]ations?|ations?|(?<=[st])ions?|ings?|ies|ied|ed|es|(?<![su])s)$|(?<=\w{5})(?:ments?|ly)$"
    r"|(?<=^(?:pr|id|db))s$"
)
_ENDING = re.compile(r"(?<=\w{3})(?:(?:at|i[sz])e?|[ey])$")


def _stem(word: str) -> str:
    word = _SAME_WORD.get(word, word)
    if word.endswith(("s", "ed", "ing", "ion", "ment", "ly")) and (suffix := _SUFFIX.search(word, len(word) - 9)):
        word = word[: suffix.start()]
    if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "sz0123456789":
        word = word[:-1]
    return _ENDING.sub("", word) if word.endswith(("e", "y", "at", "is", "iz")) else word


@cache
def _synonyms() -> dict[str, str]:
    groups = Path(__file__).with_name("synonyms.txt").read_text(encoding="ascii").splitlines()
    return {_stem(word): _stem(group[0]) for group in map(str.split, groups) for word in group}


@lru_cache(maxsize=1 << 12)
def stems_of(term: str) -> tuple[str, ...]:
    """How the words that give a term begin."""
    return tuple(stem for stem, same in _synonyms().items() if same == term) if term in _synonyms() else (term,)


@lru_cache(maxsize=1 << 16)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of a run of characters without spaces. A script without spaces gives pairs of characters."""
    return sum(map(_part_terms, word_parts(word[:300])), ())


def word_parts(word: str) -> list[str]:
    """The words of a name. A product's stays whole, so that "WebSockets" is "websockets"."""
    return name_parts(word if word.islower() else _PRODUCT.sub(lambda product: product[0].lower(), word))


@lru_cache(maxsize=1 << 14)
def _part_terms(part: str) -> tuple[str, ...]:
    if not part.isascii() and any(map(is_unspaced, part)):
        return tuple(part[index : index + 2] for index in range(max(len(part) - 1, 1)))
    if part in _EMPTY or (len(part) < 2 and not part.isdigit()):
        return ()
    stem = _stem(part)
    return (_synonyms().get(stem, stem),)


def terms_of(text: str) -> list[str]:
    """The terms of a text, in order."""
    return [*chain.from_iterable(map(word_terms, text.split()))]


@cache
def light_terms() -> frozenset[str]:
    """Terms that a rewording often leaves out at no cost to the meaning."""
    return frozenset(
        terms_of("""
        able accept acceptable add address allow annoying anytime appear apply area around back bad based basis belong
        bit bother bring careful case check choose clean cleaner cleanest clear code come concern consider constraint
        contain convention critical crucial current decide depend directly due enough ensure essential exact exist
        existing explicit fact feel file find first fit folder follow forward future general give guess handle happen
        help hit hold idea important inside involve issue keep kind last later left leftover live long lose machine
        manage matter mind must necessary need new next nice note onward option own part perform place point policy
        possible prefer preference problem project proper properly provide purpose reason rely remind reminder repo
        require requirement rule sense seriously serve set simple single sit solution sort specific stand stick stop
        strictly stuff suppose time today treat usual via vital week whatever whole work worry worth write
        """)
    )
