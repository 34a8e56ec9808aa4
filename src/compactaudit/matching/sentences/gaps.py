"""What a passage on a statement's topic fails to say of it."""

from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from compactaudit.matching.sentences import cues
from compactaudit.matching.sentences.stance import CHANGE
from compactaudit.matching.sentences.terms import light_terms, terms_of
from compactaudit.matching.sentences.wording import Wording, words_of
from compactaudit.safety import one_line

_SPARE_SHARE = 0.3
"""The share of its essential words that a free rewording may put in words that we cannot match."""
_NEAR_COPY = 0.7
_QUOTE_LENGTH = 60


def plain_gaps(said: Wording, found: Wording, is_rule: bool = False) -> list[str]:
    """The facts, negations and verdict that a passage lacks, each named for the reader."""
    facts = [fact.text for fact in said.facts if not fact.is_in(found.haystack)]
    return [*facts, *lost_bans(said, found, is_rule), *_reversals(said, found), *_softenings(said, found)]


def all_gaps(said: Wording, found: Wording, is_rule: bool = False) -> list[str]:
    """Those, and any order, exception or essential word that is gone."""
    gaps = [*plain_gaps(said, found, is_rule), *_lost_limits(said, found)]
    named = set(words_of(" ".join(gaps)))
    words = [word for word in _missing_words(said, found) if word not in named]
    return [*gaps, _quoted("words" if words[1:] else "word", ", ".join(words))] if words else gaps


def is_close_restatement(said: Wording, found: Wording) -> bool:
    """Whether a passage cuts or copies a statement with next to no words of its own."""
    return len(found.essentials.keys() - said.meanings) < 2 or _is_near_copy(said, found)


def _is_near_copy(said: Wording, found: Wording) -> bool:
    words = words_of(said.text)
    return LCSseq.similarity(words, words_of(found.text)) >= _NEAR_COPY * len(words)


def _quoted(what: str, words: str) -> str:
    return f'the {what} ("{one_line(words, _QUOTE_LENGTH)}")'


def lost_bans(said: Wording, found: Wording, is_rule: bool = False) -> Iterator[str]:
    """What the statement is against and the passage is not. "X was removed" keeps a verdict on X, but not a rule."""
    not_affirmed = found.stance.refused | found.stance.unclear | (set() if is_rule else found.stance.undone)
    of_facts = {terms[-1] for fact in said.facts if fact.kind and (terms := terms_of(fact.text))}
    for ban in said.stance.bans:
        own = [term for term in ban.terms if term not in said.stance.affirmed] or list(ban.terms)
        telling = [term for term in own if term not in light_terms()] or own
        present = [term for term in telling if term in found.meanings]
        keys = {*present[:1], *of_facts.intersection(present)}
        if (telling and not present) or not keys <= not_affirmed:
            yield _quoted("negation", ban.text)
        elif is_rule and len(telling) == 1 and (narrower := _narrower_ban(telling[0], said, found)):
            yield _quoted("breadth", f"now {narrower}")


def _narrower_ban(term: str, said: Wording, found: Wording) -> str | None:
    """The ban that puts "never commit secrets" in the place of "never commit"."""
    bans = [ban for ban in found.stance.bans if term in ban.terms]
    is_narrower = [set(ban.terms) - said.meanings - light_terms() - {CHANGE} and " or " not in ban.text for ban in bans]
    return bans[0].text if bans and all(is_narrower) and len(said.essentials) + len(said.facts) < 2 else None


def _reversals(said: Wording, found: Wording) -> Iterator[str]:
    """Where the passage says the opposite: it refuses what was asked for, or turns an order or a limit round."""
    ours, theirs = said.stance, found.stance
    wanted = (ours.affirmed - ours.refused - light_terms()) & found.meanings
    refused = wanted & theirs.refused - theirs.affirmed - theirs.unclear
    if 2 * len(refused) > len(wanted) and not (ours.refused & theirs.refused - light_terms() - {CHANGE}):
        yield "the verdict (it now says the opposite)"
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
    if (only := cues.ONLY.search(said.plain)) and not (is_limited or theirs.bans or (ours.orders and theirs.orders)):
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


def _missing_words(said: Wording, found: Wording) -> list[str]:
    """Essential words that are gone. A passage that only cuts or copies the statement can spare none."""
    missing = list(dict.fromkeys(word for term, word in said.essentials.items() if term not in found.meanings))
    if not missing or len(missing) > _SPARE_SHARE * (len(said.essentials) + len(said.facts)):
        return missing
    return missing if found.essentials.keys() <= said.meanings or _is_near_copy(said, found) else []
