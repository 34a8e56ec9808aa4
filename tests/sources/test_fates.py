"""The rule of which fate wins."""

import pytest

from compactaudit.model import Evidence
from compactaudit.sources.fates import decide
from compactaudit.sources.interface import NOT_HELD, Finding

SEEN = Evidence("git", "retry_budget = 3")
HELD, LATER, UNSURE = Finding(held=SEEN), Finding(later=SEEN), Finding(doubt="It cannot be dated.")
REBASED, ONCE_NOTED = Finding(rewritten=SEEN), Finding(in_committed_note=SEEN)


@pytest.mark.parametrize(
    ("git", "notes", "disk", "fate"),
    [
        (HELD, HELD, HELD, "git"),
        (REBASED, HELD, HELD, "git"),
        (REBASED, NOT_HELD, NOT_HELD, "unchecked"),
        (UNSURE, HELD, HELD, "notes"),
        (ONCE_NOTED, HELD, HELD, "notes"),
        (ONCE_NOTED, UNSURE, HELD, "git"),
        (UNSURE, NOT_HELD, HELD, "unchecked"),
        (NOT_HELD, UNSURE, HELD, "unchecked"),
        (NOT_HELD, NOT_HELD, UNSURE, "unchecked"),
        (LATER, LATER, HELD, "disk"),
        (LATER, LATER, NOT_HELD, "nowhere"),
    ],
)
def test_the_first_fate_that_applies_wins(git, notes, disk, fate):
    outcome = decide(git, notes, disk)
    assert (outcome.fate, bool(outcome.reason)) == (fate, fate == "unchecked")
