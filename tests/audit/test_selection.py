"""`--compaction next` takes the conversation since the last compaction."""

from compactaudit.model import Fate
from tests.builders import AFTER


def test_next_has_only_what_is_still_in_the_context(scene):
    scene.say("dropped_long_ago")
    scene.chat.compact("We have `from_the_summary`.")
    scene.say("only_said_here")
    assert scene.fates(compaction="next") == {"from_the_summary": Fate.NOWHERE, "only_said_here": Fate.NOWHERE}
    compaction = scene.audit(compaction="next").compaction
    assert (compaction.number, compaction.is_live) == (2, True)


def test_next_counts_what_was_written_down_after_the_last_message(scene):
    scene.chat.compact()
    scene.say("retry_budget_cap")
    scene.repo.commit({"a.py": "retry_budget_cap = 3\n"}, when=AFTER)
    assert scene.fates(compaction="next") == {"retry_budget_cap": Fate.GIT}
