"""Whether one passage says all that a statement said, in whatever words."""

import re
from collections.abc import Collection
from itertools import pairwise
from math import log1p

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from compactaudit.statements.matching.details import FORCES, missing_literals, stance_of
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.statements.matching.passages import Passage, Passages
from compactaudit.statements.matching.revocation import is_revoked
from compactaudit.statements.matching.wording import Wording
from compactaudit.statements.scoring import models
from compactaudit.text.haystack import Haystack
from compactaudit.text.terms import stem
from compactaudit.text.words import is_everyday

WHOLE = 0.95
"""A passage with this share of a statement's terms lacks none that tells."""
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[^\x00-\u2e7f]|[^\W\d_]+|[;:<>≤≥→]")
_A_COPY = 0.5
_TYPO = 70


def says_all(sentence: Wording, passage: Passage, passages: Passages, least_chance: float) -> bool:
    """No wording makes up for what is surely missing. A model judges all but a mere copy."""
    terms = meanings_of(passage.text)
    n_shared = len(sentence.weights.keys() & terms)
    if n_shared < min(len(sentence.weights), 2) or missing_in(sentence, passage, passages):
        return False
    is_copy = sentence.terms == terms and set(_tokens(passage.text)) <= set(_tokens(sentence.text))
    if is_copy and sentence.stance == passage.stance:
        return True
    return models().keeps.chance(*differences(sentence, passage)) >= least_chance


def missing_in(sentence: Wording, passage: Passage, passages: Passages) -> list[str]:
    """What a passage surely lacks of a statement."""
    said, found = sentence.stance, passage.stance
    # Other words can ban without a negation, but a copy cannot.
    is_flipped = said.agreement(found) < 0 and _copied(sentence, passage) >= _A_COPY and not said.forces & found.forces
    lacks = {
        "that it still holds": is_revoked(sentence.text, passages, passage.first, passage.last),
        "what is ruled out": said.is_swapped(found) or is_flipped,
        "how firm it is": found.is_hedged and not stance_of(sentence.text).is_hedged,
    }
    return [*missing_literals(sentence.gist, Haystack(f"{passage.heading}\n{passage.text}")), *filter(lacks.get, lacks)]


def differences(sentence: Wording, passage: Passage) -> tuple[list[float], Collection[str]]:
    """What the model sees: how the terms and their stance compare, and which words came and went."""
    weights, its_weights = sentence.weights, weighted(meanings_of(passage.text))
    shared = [term for term in weights if term in its_weights]
    is_reordered = shared != [term for term in its_weights if term in weights]
    total = sum(weights.values())
    lacking = max(1 - passage.coverage, 0) * total
    added = sum([weight for term, weight in its_weights.items() if term not in weights])
    said, found = sentence.stance, passage.stance
    changes = [
        1,
        min(lacking, 1),
        min(lacking, added, 1),
        is_reordered,
        said.forces != found.forces,
        said.agreement(found),
    ]
    copied = 2 * _copied(sentence, passage)
    own, its = _tokens(sentence.gist), _tokens(passage.text)
    stems = set(map(stem, [*its, *_tokens(passage.heading)]))
    came, went = [word for word in its if word not in own], [word for word in own if stem(word) not in stems]
    measures = [
        *changes,
        # Words may go where others take their place, but not from a copy: "use tabs" is not "use spaces".
        *[copied * change for change in changes],
        2 * passage.coverage,
        passage.coverage > WHOLE,
        *map(log1p, (total - lacking, lacking, added)),
        any(_is_lost_name(word, came) for word in went),
        bool(said.refused & found.affirmed),
        bool(said.affirmed & found.refused),
        *[
            force in forces
            for force in FORCES
            for forces in (said.forces - found.forces, found.forces - said.forces, said.forces & found.forces)
        ],
    ]
    words = [*(f"+{word}" for word in came), *(f"-{word}" for word in went), *(f"^{word[-2:]}" for word in its[:1])]
    return measures, dict.fromkeys(words)


def _is_lost_name(word: str, came: list[str]) -> bool:
    """A word that no dictionary has is a name, unless the passage has corrected it."""
    is_unknown = word.isascii() and word.isalpha() and not is_everyday(word)
    return is_unknown and not extractOne(word, came, scorer=ratio, score_cutoff=_TYPO)


def _copied(sentence: Wording, passage: Passage) -> float:
    pairs = set(pairwise([*_tokens(sentence.gist), ""]))
    return len(pairs.intersection(pairwise([*_tokens(passage.text), ""]))) / (len(pairs) or 1)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))
