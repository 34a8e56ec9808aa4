"""A person overrules a review, and either overrules the detector."""

import json
from functools import partial

import pytest

from compactaudit.agents.sessions import open_transcript
from compactaudit.api import audit_session, trace_session
from compactaudit.audit.pipeline import audit_file, audit_sides
from compactaudit.labelling import audit_judged, read_judgement
from compactaudit.model import Basis, Fate, KeptBy, Kind, Label, Options, Survival
from compactaudit.review.packet import write_packet
from tests.review.made import FINDING, PROPOSAL, REFUSAL, RULE, point, statements, talk


@pytest.fixture
def transcript(scene):
    talk(scene.chat)
    return scene.save()


@pytest.fixture
def review(run, scene):
    def review(*points):
        (scene.folder / "answer.json").write_text(json.dumps(points), encoding="utf-8")
        assert run("review", scene.save(), "--import", scene.folder / "answer.json").code == 0

    return review


@pytest.fixture
def label(run, transcript):
    return lambda text, label: run("label", transcript, "--set", f"{statements(transcript)[text].id}={label}")


def finds_nothing(*_):
    return []


def test_a_review_overrules_the_detector_both_ways(transcript, review):
    review(point(2, RULE, "rule", survival="weakened"), point(3, FINDING, survival="kept"))
    found = statements(transcript)
    assert (found[RULE].survival, found[RULE].fate, found[RULE].evidence) == (Survival.WEAKENED, Fate.NOWHERE, ())
    assert (found[FINDING].fate, found[FINDING].kept_by) == (Fate.KEPT, KeptBy.SUMMARY)


def test_a_review_cannot_say_what_an_encrypted_summary_holds(transcript, review):
    review(point(2, RULE, "rule", survival="kept"), point(3, FINDING))
    opened = open_transcript(transcript)
    hidden = [sides._replace(summary="", summary_hidden=True) for sides in opened.sides()]
    assert "It is encrypted" in write_packet(hidden[0])
    [audit] = audit_judged(partial(audit_sides, hidden, opened, Options()), Options())
    assert [item.fate for item in audit.items if item.basis is Basis.REVIEW] == [Fate.UNCHECKED] * 2


def test_a_lost_point_is_looked_up_and_shows_the_reply(scene, transcript, review):
    scene.repo.commit({"docs/testing.md": f"{FINDING}\n"})
    review(point(3, FINDING))
    found = statements(transcript)[FINDING]
    assert (found.fate, found.reply.line) == (Fate.GIT, 5)
    assert found.reply.text.startswith(REFUSAL)


def test_a_review_leaves_a_pending_to_do_and_the_names(scene, review):
    scene.chat.tool("TodoWrite", {"todos": [{"content": "Migrate the billing tables", "status": "pending"}]})
    scene.chat.assistant(f"{FINDING} See `retry_budget`.")
    review(point(4, FINDING))
    found = {item.text: item.kind for item in audit_session(scene.save())[0].items}
    assert found == {FINDING: Kind.FINDING, "Migrate the billing tables": Kind.OPEN, "retry_budget": Kind.IDENTIFIER}


def test_a_review_leaves_an_unanswered_request_and_no_error(scene, review):
    request = "Now rename the billing module to payments."
    scene.chat.assistant(FINDING)
    scene.chat.bash("pytest", "ImportError: cannot import name 'Cart' from 'shop'", error=True)
    scene.chat.user(request)
    assert Kind.ERROR in [item.kind for item in statements(scene.save()).values()]
    review(point(2, FINDING))
    assert set(statements(scene.save())) == {FINDING, request}


def test_a_review_follows_its_words_to_other_lines(scene, transcript, review):
    review(point(3, FINDING))
    scene.chat.records.insert(0, {"type": "file-history-snapshot"})
    assert statements(scene.save())[FINDING].lines == (4,)


def test_a_person_overrules_a_wrong_kept_until_the_label_is_cleared(transcript, label):
    assert statements(transcript)[RULE].fate is Fate.KEPT
    assert "not counted" not in label(RULE, "instruction").err
    found = statements(transcript)[RULE]
    assert (found.fate, found.basis, found.label) == (Fate.NOWHERE, Basis.PERSON, Label.INSTRUCTION)
    label(RULE, "none")
    assert statements(transcript)[RULE].fate is Fate.KEPT


def test_a_label_does_not_judge_another_summary(transcript, label, tmp_path):
    label(RULE, "instruction")
    (tmp_path / "better.txt").write_text(RULE)
    assert statements(transcript, summary=tmp_path / "better.txt")[RULE].fate is Fate.KEPT


@pytest.mark.parametrize("later", [point(3, FINDING, survival="kept"), point(3, FINDING, status="overruled")])
def test_a_person_overrules_a_later_review(transcript, review, label, later):
    review(point(3, FINDING))
    label(FINDING, "deliberation")
    review(later)
    [audit] = audit_session(transcript)
    found = statements(transcript)[FINDING]
    assert (found.fate, found.basis, found.label) == (Fate.NOWHERE, Basis.PERSON, Label.DELIBERATION)
    assert read_judgement(audit.compaction.key).withdrawn == []


def test_a_label_stays_attached_where_the_finder_picks_nothing(transcript, label):
    label(RULE, "outdated")
    [audit] = audit_judged(partial(audit_file, transcript, Options()), Options(), finds_nothing)
    assert [(item.text, item.lines, item.label) for item in audit.items] == [(RULE, (2,), Label.OUTDATED)]


def test_a_label_on_two_sentences_takes_the_place_of_a_point_that_is_one_of_them(transcript, review, label):
    both = f"I looked into it. {FINDING}"
    review(point(3, both))
    label(both, "outdated")
    review(point(3, FINDING))
    assert {text: item.label for text, item in statements(transcript).items()} == {both: Label.OUTDATED}


def test_what_is_never_to_be_restored(transcript, review, label):
    overruled = point(4, PROPOSAL, "decision", "overruled")
    overruled["quotes"].append({"line": 5, "text": REFUSAL})
    review(point(3, FINDING), point(5, REFUSAL, "rule"), overruled)
    label(FINDING, "outdated")
    assert read_judgement(audit_session(transcript)[0].compaction.key).withdrawn == [PROPOSAL, FINDING]


def test_trace_gives_the_reviews_verdict_on_that_point_alone(transcript, review):
    review(point(2, RULE, "rule"), point(3, FINDING))
    for asked in (RULE, statements(transcript)[RULE].id):
        [audit] = trace_session(asked, transcript)
        assert [(item.text, item.fate, item.basis) for item in audit.items] == [(RULE, Fate.NOWHERE, Basis.REVIEW)]
