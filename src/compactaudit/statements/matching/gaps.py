"""What a passage on a statement's topic fails to say of it."""

from collections.abc import Iterator
from itertools import pairwise

from compactaudit.model import Kind
from compactaudit.statements.matching import cues
from compactaudit.statements.matching.stance import CHANGE
from compactaudit.statements.matching.terms import light_terms, terms_of, word_terms
from compactaudit.statements.matching.wording import Wording, words_of
from compactaudit.text.plain import one_line
from compactaudit.text.words import is_everyday, word_set

_SPARE_SHARE = 0.4
"""The share of its essential words that a free rewording may put in words that we cannot match."""
_LONG_STATEMENT = 6
"""Any rewording may leave out about one essential word in this many."""
_NEAR_COPY = 0.7
_FOCUSED = 0.5
_QUOTE_LENGTH = 60
_OPPOSITE = "the verdict (it now says the opposite)"
_BEFORE_A_THING = word_set("the a an any every each all no in on to for with from of at as use using or and")


def plain_gaps(said: Wording, found: Wording, is_rule: bool = False) -> list[str]:
    """The facts, negations and verdict that a passage lacks, each named for the reader."""
    facts = [fact.text for fact in said.asked_facts if not fact.is_in(found.haystack)]
    return [*facts, *lost_bans(said, found, is_rule), *_reversals(said, found, is_rule), *_softenings(said, found)]


def all_gaps(said: Wording, found: Wording, is_rule: bool = False) -> list[str]:
    """Those, and any order, exception or essential word that is gone."""
    gaps = [*plain_gaps(said, found, is_rule), *_lost_limits(said, found)]
    if is_rule and cues.NARRATION.match(found.plain) and not (cues.NARRATION.match(said.plain) or _instructs(found)):
        gaps.append("the verdict (now only a report of work)")
    named = set(words_of(" ".join(gaps)))
    words = [word for word in _missing_words(said, found) if word not in named]
    return [*gaps, _quoted("words" if words[1:] else "word", ", ".join(words))] if words else gaps


def restates_rule(said: Wording, found: Wording) -> bool:
    """Whether a passage is an instruction on a rule's subject, with nothing of the rule missing."""
    n_shared = len(said.telling & found.meanings)
    is_alike = bool(said.stance.refused & found.stance.refused - light_terms()) or n_shared > 2
    # A long passage about something else has many of a rule's words by chance, but seldom all of them.
    focus, pairs = said.focus_of(found), set(pairwise(said.terms)).intersection(pairwise(found.terms))
    is_alike = is_alike and (focus >= _FOCUSED * 2 / 3 or (said.share_in(found) == 1 and bool(pairs or said.facts)))
    is_on_it = (is_alike and _instructs(found)) or focus >= (_FOCUSED if n_shared > 1 else 1)
    return n_shared > 0 and is_on_it and not all_gaps(said, found, is_rule=True)


def choice_gaps(said: Wording, found: Wording, is_rejection: bool) -> list[str]:
    """What a passage that is plainly about a choice gets wrong. Only a close restatement is held to all of it."""
    if not is_close_restatement(said, found):
        return [*_changed_facts(said, found), *_swaps(said, found)]
    if is_rejection and found.is_against(said.option | said.stance.refused - light_terms()):
        return [*_changed_facts(said, found), *_swaps(said, found), *_softenings(said, found)]
    gaps = plain_gaps(said, found)
    if found.telling <= said.meanings:
        gaps += _lost_limits(said, found)
    if is_rejection and said.refuses and not (gaps or found.refuses):
        gaps.append("the verdict (it is no longer turned down)")
    return gaps or [said.essentials[name] for name in sorted(said.names - found.meanings)]


def _swaps(said: Wording, found: Wording) -> list[str]:
    """Where the option taken and the one turned down have changed places."""
    is_swapped = all(cues.SET_AGAINST.search(each.plain) for each in (said, found)) and (
        said.option.isdisjoint(found.option)
        and said.option & found.stance.affirmed
        and found.option & said.stance.affirmed
    )
    return [_OPPOSITE] if is_swapped else []


def _changed_facts(said: Wording, found: Wording) -> list[str]:
    """The paths and quantities in whose place a passage has others."""
    others = {fact.kind for fact in found.facts if not fact.is_in(said.haystack)} & {None, Kind.PATH}
    return [fact.text for fact in said.facts if fact.kind in others and not fact.is_in(found.haystack)]


def is_close_restatement(said: Wording, found: Wording) -> bool:
    """Whether a passage cuts or copies a statement with next to no words of its own."""
    return len(found.essentials.keys() - said.meanings) < 2 or _is_near_copy(said, found)


def _is_near_copy(said: Wording, found: Wording) -> bool:
    words, others = words_of(said.plain), words_of(found.plain)
    least = _NEAR_COPY * len(words)
    if sum(map(set(others).__contains__, words)) < least:
        return False
    # Most audits never come this far, and the import takes longer than all their comparisons.
    from rapidfuzz.distance import LCSseq

    return LCSseq.similarity(words, others) >= least


def _swapped_terms(said: Wording, found: Wording) -> set[str]:
    """The terms in whose very place another stands, as "staging" might for "production"."""
    ours, theirs = ["", *said.terms, ""], ["", *found.terms, ""]
    strange = found.telling - said.meanings
    filled = {(theirs[at - 1], theirs[at + 1]) for at, term in enumerate(found.terms, 1) if term in strange}
    in_place = {term for at, term in enumerate(said.terms, 1) if (ours[at - 1], ours[at + 1]) in filled}
    return in_place - found.meanings


def _quoted(what: str, words: str) -> str:
    return f'the {what} ("{one_line(words, _QUOTE_LENGTH)}")'


def lost_bans(said: Wording, found: Wording, is_rule: bool = False) -> Iterator[str]:
    """What the statement is against and the passage is not. "X was removed" keeps a verdict on X, but not a rule."""
    not_affirmed = found.stance.refused | found.stance.unclear
    if not is_rule or cues.OBLIGING.search(found.plain):
        not_affirmed |= found.stance.undone
    of_facts = {terms[-1] for fact in said.facts if fact.kind and (terms := terms_of(fact.text))}
    asked = set(terms_of(said.request))
    for ban in said.stance.bans:
        n_asked = len(asked.intersection(ban.terms)) - (ban.text not in said.request and said.request != said.plain) / 2
        if 2 * n_asked < len(set(ban.terms)) or not ban.terms:
            continue
        own = [term for term in ban.terms if term not in said.stance.affirmed] or list(ban.terms)
        telling = [term for term in own if term not in light_terms()] or own
        present = [term for term in telling if term in found.meanings]
        is_mostly_refused = 2 * len(not_affirmed.intersection(present)) > len(present)
        keys = {*([] if is_mostly_refused else present[:1]), *of_facts.intersection(present)}
        if (telling and not present) or not keys <= not_affirmed:
            yield _quoted("negation", ban.text)
        elif is_rule and len(ban.terms) == 1 and (narrower := _narrower_ban(telling[0], said, found)):
            yield _quoted("breadth", f"now {narrower}")


def _narrower_ban(term: str, said: Wording, found: Wording) -> str | None:
    """The ban that puts "never commit secrets" in the place of "never commit"."""
    bans = [ban for ban in found.stance.bans if term in ban.terms]
    is_narrower = [set(ban.terms) - said.meanings - light_terms() - {CHANGE} and " or " not in ban.text for ban in bans]
    return bans[0].text if bans and all(is_narrower) and len(said.essentials) + len(said.facts) < 2 else None


def _reversals(said: Wording, found: Wording, is_rule: bool) -> Iterator[str]:
    """Where the passage says the opposite: it refuses what was asked for, or turns an order or a limit round."""
    ours, theirs = said.stance, found.stance
    wanted = (ours.affirmed - ours.refused - light_terms()) & found.meanings
    refused = wanted & theirs.refused - theirs.affirmed - theirs.unclear
    if is_rule and not (ours.undone or ours.bans):
        refused |= wanted & theirs.undone
    both_refuse = (ours.refused - light_terms() - {CHANGE}) & theirs.refused
    is_refused = 2 * len(refused) > len(wanted) and not (both_refuse or (ours.bans and refused <= ours.unclear))
    taken_up = (ours.refused - ours.affirmed - light_terms()) & theirs.affirmed - theirs.refused - theirs.undone
    if is_refused or (refused and taken_up):
        yield _OPPOSITE
    if ours.bounds and theirs.bounds and ours.bounds.isdisjoint(theirs.bounds):
        yield "the direction of the limit"


def _lost_limits(said: Wording, found: Wording) -> Iterator[str]:
    ours, theirs = said.stance, found.stance
    for order in ours.orders:
        if not any(
            len(order.earlier & other.earlier) + len(order.later & other.later)
            > len(order.earlier & other.later) + len(order.later & other.earlier)
            for other in theirs.orders
        ):
            yield _quoted("order", order.cue)
    is_limited = theirs.exceptions or cues.ONLY.search(found.plain)
    for exception in ours.exceptions:
        if not (is_limited or theirs.orders) or (exception.terms and found.meanings.isdisjoint(exception.terms)):
            yield _quoted("exception", exception.text)
    if (only := cues.ONLY.search(said.plain)) and not (
        is_limited
        or theirs.bans
        or theirs.bounds
        or (ours.orders and theirs.orders)
        or cues.EXCLUSIVE.search(found.plain)
    ):
        yield _quoted("limit", only[0])
    if theirs.exceptions and ours.bans and not (ours.exceptions or ours.orders or only):
        yield _quoted("firmness", f"now {theirs.exceptions[0].text}")


def _softenings(said: Wording, found: Wording) -> Iterator[str]:
    """Where the passage only advises or only mentions what was settled."""
    if (hedge := cues.HEDGE.search(found.plain)) and not cues.HEDGE.search(said.plain):
        yield _quoted("firmness", f"now {hedge[0]}")
    elif (talk := cues.UNSETTLED.search(found.plain)) and talk[0] not in said.plain:
        is_settled = cues.SETTLED.search(found.plain) or found.stance.bans or found.stance.orders
        yield from () if is_settled else [_quoted("verdict", f"now only {talk[0]}")]


def _instructs(found: Wording) -> bool:
    forbids = cues.UNCHANGED.search(found.plain) or cues.VERDICT.search(found.plain)
    return bool(forbids or cues.DIRECTIVE.search(f"{found.heading.lower()} {found.plain}"))


def _is_a_typo(word: str, found: Wording) -> bool:
    """Whether a word is no word, and the passage has it put right."""
    if len(word) < 4 or not word.isalpha() or is_everyday(word):
        return False
    from rapidfuzz.distance import OSA

    return any(OSA.distance(word, other) == 1 and is_everyday(other) for other in words_of(found.text))


def _missing_words(said: Wording, found: Wording) -> list[str]:
    """Essential words that are gone.

    A free rewording may have synonyms that we do not know, so each word of its own makes up for an ordinary word
    that is gone. A passage that only cuts or copies the statement has no such excuse.
    """
    is_copy, swapped = _is_near_copy(said, found), _swapped_terms(said, found)
    needed = said.essentials.keys() | swapped if is_copy else said.essentials.keys()
    gone = (word for word in words_of(said.plain) if set(word_terms(word)) & needed - found.meanings)
    missing = [word for word in dict.fromkeys(gone) if not _is_a_typo(word, found)]
    size, n_own = len(said.essentials) + len(said.facts), len(found.essentials.keys() - said.meanings)
    pointed = (word for word in missing if not n_own or not swapped.isdisjoint(word_terms(word)))
    if is_copy or any(map(said.has_no_synonym, missing)) or any(_is_a_thing(word, said) for word in pointed):
        return missing
    share = _SPARE_SHARE if _instructs(found) else _SPARE_SHARE * 0.7
    return missing if len(missing) > min(n_own + (size + 2) // _LONG_STATEMENT, share * size) else []


def _is_a_thing(word: str, said: Wording) -> bool:
    """Whether a word stands in a list, or where a noun does. Verbs are reworded more freely than nouns."""
    before, _, after = said.plain.partition(word)
    return not _BEFORE_A_THING.isdisjoint(before.split()[-1:]) or after.startswith((" or ", " and "))
