"""The prose that a session wrote is put to the judge, whatever pairs of words it shares with a statement."""

import pytest

from compactaudit.model import Family
from compactaudit.sources.prose import MOST_TEXTS
from tests.builders import AFTER, BEFORE
from tests.scene import DURING

RULE = "Always encrypt archived customer invoices with rotating keys."
REWORDED = "An invoice of a customer, once it is in the archive, must get encryption under a key that rotates."


def fate(scene, **options):
    scene.chat.user(RULE)
    (item,) = [item for item in scene.audit(**options).items if item.family is Family.STATEMENT]
    return item.fate


@pytest.mark.parametrize(("when", "expected"), [(DURING, "git"), (BEFORE, "nowhere"), (AFTER, "nowhere")])
@pytest.mark.parametrize("place", ["file", "message"])
def test_what_was_committed_while_the_session_ran(scene, place, when, expected):
    scene.repo.commit(*([{"docs/plan.md": REWORDED}] if place == "file" else [{}, REWORDED]), when=when)
    assert fate(scene) == expected


@pytest.mark.parametrize("place", ["file", "message"])
def test_a_commit_that_only_the_transcript_shows(scene, place):
    scene.chat.write("plan.md", REWORDED if place == "file" else "")
    message = REWORDED if place == "message" else "Plan"
    scene.chat.bash(f"git add . && git commit -m '{message}'", f"[main 4fa3b21] {message}")
    assert fate(scene) == "git"


def test_a_document_that_was_written_and_not_committed(scene):
    scene.chat.write("plan.md", REWORDED)
    assert fate(scene) == "disk"


@pytest.mark.parametrize(("n_others", "name"), [(50, "notes/z.md"), (MOST_TEXTS, "shop/CLAUDE.md")])
def test_the_notes_that_stood_then(scene, n_others, name):
    for number in range(n_others):
        scene.note(f"notes/{number}.md", f"Note {number} is about customer invoices.")
    scene.note(name, REWORDED)
    assert fate(scene, notes=(scene.folder / "notes",)) == "notes"


@pytest.mark.parametrize("comment", [RULE, "Archived customer invoices must be encrypted, with rotating keys."])
def test_a_comment_deep_in_a_file_of_code(scene, comment):
    code = "".join(f"def invoice_{number}(customer):\n    return keys[{number}]\n" for number in range(200))
    scene.repo.commit({"billing.py": f"{code}\n# {comment}\n{code}"}, when=DURING)
    assert fate(scene) == "git"


def test_a_document_that_may_say_it_in_other_words_leaves_it_unchecked(scene):
    said = "The root cause is that the proxy closes idle websocket sessions during the nightly rotation."
    scene.chat.write("plan.md", "## Proxy\n\nIdle links die.\nAll websocket sessions.\nNightly, at rotation.")
    scene.chat.assistant(said)
    [item] = [item for item in scene.audit().items if item.text == said]
    assert (item.fate, item.reason.endswith("plan.md may say it in other words.")) == ("unchecked", True)


def test_a_committed_file_that_an_instruction_file_imports_is_a_note(scene):
    scene.repo.commit({"CLAUDE.md": "See @conf/rules.txt", "conf/rules.txt": RULE})
    assert fate(scene) == "notes"


def test_a_stray_nul_does_not_make_a_file_binary(scene):
    scene.repo.commit({"a.py": b"\0 retry_budget = 1\n"})
    assert scene.fate("retry_budget") == "git"


def test_a_compaction_after_the_clock_was_set_back_audits_the_same_alone(scene):
    scene.repo.commit({"docs/archive.md": REWORDED}, when=DURING)
    for _ in range(2):
        scene.chat.user(RULE)
        scene.chat.assistant("Understood.")
        n_before = len(scene.chat.records)
        scene.chat.compact()
    for record in scene.chat.records[n_before:]:
        record["timestamp"] = scene.chat.records[0]["timestamp"]
    assert scene.audit(compaction="all").items == scene.audit(compaction=2).items
