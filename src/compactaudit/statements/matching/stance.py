"""Reads what a passage is for and what it is against, clause by clause."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from compactaudit.statements.matching import cues
from compactaudit.statements.matching.terms import terms_of

[CHANGE, ASK, WAIT, SHOW] = terms_of("change ask wait show")
_ALTERING = tuple(terms_of("change remove rename move order run break replace format overwrite"))
"""What is not done to a thing that is left alone."""
_PRONOUN_OBJECT = re.compile(
    r"\b(?:it|them|that|those)\W*$|\b(?:it|them) for now$|^\W*(?:it|they|that|must|should|can|are|is)\b"
)
_LIST_JOINS = (",", " and")
_LONGEST_LIST_ENTRY = 2
_LONGEST_SENTENCE = 200
_FORBIDDEN_SUBJECT = re.compile(r" ?(?:\S+ ){1,2}(?:must|should|may|are) (?:not|never) ")
_FORBIDDING_TITLE = re.compile(
    r"\W*(?:things to |what to )?(?:never|do not|don't|avoid)(?: do)?(?: these| this| the following)?\W*"
)


class Scope(NamedTuple):
    """Some words that a cue governs, the cue included."""

    text: str
    terms: tuple[str, ...]


class Order(NamedTuple):
    """One thing has to come before another."""

    cue: str
    earlier: frozenset[str]
    later: frozenset[str]


@dataclass
class Stance:
    """The terms of a passage, sorted by what it says of them. A term that is said twice can be in two sets."""

    affirmed: set[str] = field(default_factory=set)
    unclear: set[str] = field(default_factory=set)
    """Near a cue that may or may not govern them."""
    undone: set[str] = field(default_factory=set)
    """Said to be removed, replaced or not done. That can be a verdict, but it is no rule."""
    bans: list[Scope] = field(default_factory=list)
    exceptions: list[Scope] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    bounds: set[bool] = field(default_factory=set)
    """True for an upper limit on a number, and False for a lower one."""

    @property
    def refused(self) -> set[str]:
        """The terms that it is against."""
        return {term for ban in self.bans for term in ban.terms}


def read_stance(text: str, heading: str = "") -> Stance:
    """The stance of `plain` text. A heading such as "Rejected:" refuses what stands under it."""
    stance = Stance()
    for sentence in cues.SENTENCE_BREAK.split(text):
        sentence = " ".join(sentence.split()[:_LONGEST_SENTENCE]).rstrip(".!?")
        if cues.VERDICT.search(heading.strip("#: ")) or _FORBIDDING_TITLE.fullmatch(heading):
            stance.bans.append(Scope(sentence, tuple(terms_of(sentence))))
        else:
            for part in _read_order(sentence, stance):
                _read_clauses(part, stance)
    return stance


def _read_order(sentence: str, stance: Stance) -> list[str]:
    """Note each "this before that", and return what is left to read of the sentence."""
    until = cues.UNTIL.search(sentence)
    before = None if until else cues.BEFORE.search(sentence)
    cue = until or before or cues.AFTER.search(sentence)
    if not cue:
        return [sentence]
    *rest, left = sentence[: cue.start()].split(";")
    right, _, tail = sentence[cue.end() :].partition(";")
    if not terms_of(left) and "," in right:
        right, _, left = right.partition(",")
    negation = None if cue[0] in ("then", "first") else cues.NEGATION.search(left)
    if cue[0] in ("without", "unless") and not (negation and (cue[0] == "without" or ASK in terms_of(right))):
        return [sentence]
    if until or negation:
        *others, left = _split_before_last_verdict(left)
        rest += others
    # "Do not push before the tests pass" puts the tests first, and so does "do not push until they pass".
    left_is_earlier = not until and bool(before) != bool(negation)
    earlier, later = map(frozenset, map(terms_of, (left, right) if left_is_earlier else (right, left)))
    is_gate = until or cues.ONLY.search(left) or (negation and before)
    implied = (
        {WAIT, ASK, SHOW} if earlier & {ASK, WAIT} or (is_gate and "user" in right) else {WAIT} if is_gate else set()
    )
    stance.orders.append(Order(cue[0], earlier | implied, later - {WAIT} if is_gate else later))
    stance.unclear |= implied | earlier | later if is_gate or negation else implied
    rest += [tail] if negation else [left, right, tail]
    return [part for each in rest if each for part in _read_order(each, stance)]


def _split_before_last_verdict(text: str) -> list[str]:
    """Part "show it and do not push" where the last thing to be held back begins."""
    return re.split(r"(?:,| and) (?=(?:do not|don't|never|no|wait|only)\b)", text)


def _read_clauses(sentence: str, stance: Stance) -> None:
    pieces = cues.CLAUSE_BREAK.split(sentence)
    clauses: list[str] = []
    for join, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if clauses and _belong_together(clauses[-1], join, piece):
            clauses[-1] += join + piece
        elif piece.strip():
            clauses.append(piece)
    for earlier, clause in zip(["", *clauses], clauses, strict=False):
        if earlier and _PRONOUN_OBJECT.search(clause) and (cues.NEGATION.search(clause) or _verdict(clause)):
            stance.unclear.update(terms_of(earlier))
        if exception := cues.EXCEPTION.search(clause):
            stance.exceptions.append(_scope(clause[exception.start() :], exception))
            stance.unclear.update(terms_of(clause[exception.end() :]))
            clause = clause[: exception.start()]
        _read_clause(clause.strip(), stance)


@lru_cache(maxsize=64)
def _verdict(clause: str) -> re.Match[str] | None:
    return cues.UNCHANGED.search(clause) or cues.VERDICT.search(clause)


def _belong_together(earlier: str, join: str, later: str) -> bool:
    """Whether a break parts only the entries of a list, or a verdict from its subject."""
    verdicts = [_verdict(earlier), _verdict(later)]
    if verdicts[1] and (not _scope(later, verdicts[1]).terms or re.match(r" ?(?:it|that|they)\b", later)):
        return True
    if verdicts[0] and not verdicts[1] and not _scope(earlier, verdicts[0]).terms:
        return True
    if join in _LIST_JOINS and len(earlier.lstrip("-* ").split()) == 1 and _FORBIDDEN_SUBJECT.match(later):
        return True
    if join not in _LIST_JOINS or cues.NEGATION.search(later) or re.search(r"\b(?:use|always|instead|only)\b", later):
        return False
    if verdicts[1]:
        return len(earlier.split()) <= _LONGEST_LIST_ENTRY + 1
    is_entry = len(later.split()) <= _LONGEST_LIST_ENTRY or " or " in later or re.fullmatch(r"\W*no \S+", earlier)
    return bool(is_entry and (verdicts[0] or cues.NEGATION.search(earlier)))


def _scope(text: str, cue: re.Match[str]) -> Scope:
    return Scope(text.strip(), tuple(terms_of(text.replace(cue[0], " ", 1))))


def _read_clause(clause: str, stance: Stance) -> None:
    negation = cues.NEGATION.search(clause)
    has_number = " one " in clause or any(map(str.isdigit, clause))
    if has_number and ((at_most := cues.AT_MOST.search(clause)) or cues.AT_LEAST.search(clause)):
        stance.bounds.add(bool(at_most) != bool(negation))
        stance.unclear.update(terms_of(clause))
    elif verdict := _verdict(clause):
        scope = _scope(clause, verdict)
        if negation and negation.end() + 1 == verdict.start():
            stance.affirmed.update(scope.terms)
        else:
            is_unchanged = verdict.re.pattern == cues.UNCHANGED.pattern
            stance.bans.append(scope._replace(terms=(*scope.terms, CHANGE)) if is_unchanged else scope)
            stance.unclear.update(_ALTERING if is_unchanged else ())
    elif negation and cues.REPORT.search(clause, 0, negation.end() + 20):
        stance.undone.update(terms_of(clause))
    elif cue := negation or cues.CONTRAST.search(clause):
        subject, rest = clause[: cue.start()], clause[cue.end() :]
        if negation and (cues.PASSIVE.match(rest) or not terms_of(rest)):
            stance.bans.append(_scope(clause, cue))
            return
        is_subject = negation and (cue[0] not in ("not", "never", "nothing") or cues.AUXILIARY.search(subject))
        (stance.unclear if is_subject else stance.affirmed).update(terms_of(subject))
        stance.bans.append(_scope(clause[cue.start() :], cue))
    else:
        stance.affirmed.update(terms := terms_of(clause))
        stance.undone.update(terms if cues.REMOVAL.search(clause) else ())
        stance.unclear.update(terms if cues.ONLY.search(clause) else ())
