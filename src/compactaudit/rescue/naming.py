"""Names a note by the few words that say what it is about."""

import re

from compactaudit.model import Family, Item, Kind
from compactaudit.rescue.exchange import REASON
from compactaudit.text.sentences import sentences
from compactaudit.text.words import FUNCTION_WORDS, word_set

_MOST_WORDS = 6
_ENOUGH_WORDS = 4
_FEW_WORDS = 3
_CLAUSES_TRIED = 3
_MOST_BYTES = 56
_NEGATIONS = word_set("no not never without")
_FILLER = FUNCTION_WORDS - _NEGATIONS | word_set("""
    actually agreed ah basically btw currently definitely exactly get go going good got great guess hmm ill im indeed
    ive know like likely look looks make maybe means need needs note oh ok okay one perhaps please probably quite really
    recommendation recommended right say see seems simply still sure thanks thing things think want wants way well yeah
    yep yes youre
""")
_CONTRARY = re.compile(
    r"\b(?:instead of|rather than|out of scope|cannot|(?:do|does|did|ca|wo|is|are|was|should|could|would)n['’]?t)\b"
)
_CLAUSE_END = re.compile(r"[;:—–→|]| - ")
_ASIDE = re.compile(r"\([^()]*\)")
_FOLDERS = re.compile(r"(?<![\w.~/:-])[\w.~:-]*/(?:[\w.-]*/)*(?=[\w-]+\.\w)")
_OPENING_NO = re.compile(r"^\W*no+\b[,.!]")


def slug(text: str) -> str:
    """A text's words as part of a file name."""
    return _joined(_words(text))


def name_for(item: Item) -> str:
    """A name itself, or the first clause of a statement that says enough, without its filler. Negations stay."""
    if item.family is Family.NAME:
        return slug(item.text) or item.id
    clauses = _clauses(item.text)
    if sum(map(len, clauses)) < _FEW_WORDS and item.answers:
        return _joined([word for clause in (*clauses, *_clauses(item.answers)) for word in clause]) or item.id
    tried = enumerate(clauses[:_CLAUSES_TRIED])
    start = next((n for n, words in tried if len(words) >= _ENOUGH_WORDS or not _NEGATIONS.isdisjoint(words)), 0)
    words: list[str] = []
    for clause in clauses[start:]:
        words += clause if len(words) < _ENOUGH_WORDS else []
    if item.kind is Kind.REJECTED and _NEGATIONS.isdisjoint(words[:_MOST_WORDS]):
        # The words may name the option that lost or the one that won, so the name claims neither.
        words = ["on", *words]
    return _joined(words) or slug(item.text) or item.id


def _clauses(text: str) -> list[list[str]]:
    """The telling words of each clause, up to any reason."""
    text = _CONTRARY.sub("not", _OPENING_NO.sub("", _FOLDERS.sub("", text.lower())))
    text = REASON.split(text)[0] or text
    clauses = (clause for cut in sentences(text) for clause in _CLAUSE_END.split(_ASIDE.sub("", cut.text)))
    telling = ([word for word in _words(clause) if word not in _FILLER] for clause in clauses)
    return [words for words in telling if not all(map(str.isdecimal, words))]


def _words(text: str) -> list[str]:
    """Runs of letters and digits. An identifier or a file's name is one word."""
    words = re.findall(r"[^\W_]+(?:[_.-]+[^\W_]+)*", re.sub(r"['’]s\b|['’]", "", text.lower()))
    return [re.sub(r"[_.-]+", "-", word) for word in words]


def _joined(words: list[str]) -> str:
    kept = words[:_MOST_WORDS]
    # A file name's limit is in bytes.
    while kept[1:] and (len("-".join(kept).encode()) > _MOST_BYTES or kept[-1] in _NEGATIONS):
        kept.pop()
    return "-".join(kept).encode()[:_MOST_BYTES].decode(errors="ignore").strip("-")
