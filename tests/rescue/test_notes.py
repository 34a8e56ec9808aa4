import json
import os
import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compactaudit.api import audit_session
from compactaudit.errors import CompactAuditError
from compactaudit.model import Basis, Kind, Label, Options, Speaker
from compactaudit.rescue.lint import lint
from compactaudit.rescue.losses import for_notes
from compactaudit.rescue.naming import name_for
from compactaudit.rescue.writing import Outcome, write_notes
from compactaudit.text.masking import clean
from tests.builders import Chat
from tests.rescue.made import audit, item
from tests.review.made import point

CHOICE = "Use SQLite rather than Postgres, because it is one file."


@pytest.fixture
def chat():
    return Chat("/srv/shop")


@pytest.fixture
def rescue(chat, tmp_path):
    def rescue(*items, to=tmp_path / "notes", name="s 1.jsonl", **more):
        made = audit(*(replace(each, weight=1.0) for each in items), path=chat.save(tmp_path / name))
        return list(write_notes(for_notes([made], unlabelled=True), to, **more))

    return rescue


def body(written):
    """The note's paragraphs, without their receipts."""
    text = written.path.read_text(encoding="utf-8").split("\n---\n\n")[1]
    return [each.split('" (')[0].replace(': "', ": ", 1) for each in text.strip().split("\n\n")]


def plain_fields(head):
    """Frontmatter as a parser reads it that takes off a pair of quotation marks and undoes no escape."""
    pairs = (line.strip().partition(": ")[::2] for line in head.splitlines())
    return {key: value[1:-1] if value[:1] in "'\"" else value for key, value in pairs}


def test_a_whole_note(chat, rescue, tmp_path):
    chat.user(CHOICE)
    [written] = rescue(item(CHOICE, Kind.DECISION, label=Label.DELIBERATION, comment="No one\nruns servers."))
    _, head, text = written.path.read_text(encoding="utf-8").split("---\n")
    fields, receipt = yaml.safe_load(head), "(user, session:s%201#L1, 2026-03-02T09:01:00Z)"
    assert written.path == tmp_path / "notes/memory/decision_use-sqlite-not-postgres.md"
    assert (datetime.now(UTC) - datetime.fromisoformat(fields["created"])).days == 0
    assert (fields["metadata"]["area"], fields["metadata"]["receipts"]) == ("shop", ["session:s%201#L1"])
    assert text == (
        f'\nDiscussed: "{CHOICE}" {receipt}\n\n'
        f'Why: "because it is one file." {receipt}\n\n'
        "Why: No one runs servers. (the user's comment when labelling)\n\n"
        f'Rejected: "rather than Postgres" {receipt}\n'
    )
    assert lint([tmp_path / "notes"]) == (1, [])


@pytest.mark.parametrize(
    ("said", "kind", "name"),
    [
        ("Please don't push to the main branch, ok?", Kind.RULE, "not-push-main-branch"),
        ("**The problem:** the cache key ignores `src/app/locale.py`.", Kind.FINDING, "cache-key-ignores-locale-py"),
        ("Out of scope: retries, dark mode and caching.", Kind.DECISION, "not-retries-dark-mode-caching"),
        ("A Redis queue needs a second server.", Kind.REJECTED, "on-redis-queue-second-server"),
        ("不要修改数据库。", Kind.RULE, "不要修改数据库"),
    ],
)
def test_a_name_says_what_the_note_is_about(said, kind, name):
    assert name_for(item(said, kind)) == name


def test_a_bare_reply_is_named_for_what_it_answers():
    assert name_for(item("yes please", answers="Shall I drop the legacy importer?")) == "drop-legacy-importer"


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("Use tabs.", None),
        ("Use tabs since Monday.", None),
        ("Use tabs. I was late because the train broke.", None),
        ("Use tabs. Since we are here, fix the typo.", None),
        ("Use tabs, since they keep the diffs small.", "since they keep the diffs small."),
        ("Use tabs. Otherwise the diffs are huge.", "Otherwise the diffs are huge."),
    ],
)
def test_a_reason_is_quoted_or_said_to_be_missing(chat, rescue, said, reason):
    chat.user(said)
    [written] = rescue(item(said.split(". ")[0], label=Label.INSTRUCTION))
    assert written.path.name.startswith("feedback_")
    assert body(written)[-2:] == [
        f"Why: {reason or 'no reason was recorded beyond the words quoted here.'}",
        "Rejected: none recorded.",
    ]


def test_a_name_comes_with_its_neighbouring_words(chat, rescue):
    said = "We could add `tax_id` to orders."
    chat.assistant(f"{said} Or a table.")
    chat.user("No new column.")
    [written] = rescue(item("tax_id", Kind.IDENTIFIER, 1, Speaker.ASSISTANT, quote=said, label=Label.DELIBERATION))
    assert body(written)[:4] == [
        f"Discussed: {said}",
        "Name: tax_id",
        "Said next: Or a table.",
        "The user's next message: No new column.",
    ]


def test_a_candidate_is_never_called_decided(chat, rescue, tmp_path):
    chat.assistant(CHOICE)
    chat.user("Hm, we run Postgres already.")
    [written] = rescue(item(CHOICE, Kind.DECISION, 1, Speaker.ASSISTANT, basis=Basis.CANDIDATE))
    text = written.path.read_text(encoding="utf-8")
    assert body(written)[:2] == [f"Said: {CHOICE}", "The user's next message: Hm, we run Postgres already."]
    assert not re.search("(?i)deci|rejected", written.path.name + text.replace(tmp_path.name, ""))
    assert 'description: "Unconfirmed' in text
    assert lint([tmp_path / "notes"]) == (1, [])


def test_lint_finds_a_transcript_that_was_named_by_a_link(chat, tmp_path):
    chat.user(CHOICE)
    link = tmp_path / "latest.jsonl"
    try:
        link.symlink_to(chat.save(tmp_path / "real.jsonl"))
    except OSError:
        pytest.skip("Links cannot be made here")
    made = audit(item(CHOICE, Kind.DECISION, 1, Speaker.USER, label=Label.DELIBERATION), path=link)
    list(write_notes(for_notes([made], unlabelled=False), tmp_path / "notes"))
    assert lint([tmp_path / "notes"]) == (1, [])


def test_the_option_that_the_user_took_up_is_not_called_rejected(chat, rescue):
    chat.assistant(CHOICE)
    chat.user("No, Postgres.")
    [written] = rescue(item(CHOICE, Kind.DECISION, 1, Speaker.ASSISTANT, label=Label.DELIBERATION))
    assert body(written)[-1] == "Rejected: none recorded."


def test_the_options_not_picked_are_rejected(chat, rescue, tmp_path):
    options = [{"label": "Queue", "description": "A broker"}, {"label": "Table", "description": "No new parts"}]
    question = {"questions": [{"question": "Where?", "options": options}]}
    chat.tool("AskUserQuestion", question, toolUseResult={"answers": {"Where?": "Table"}})
    [written] = rescue(item("Table", Kind.DECISION, 2, answers="Where?", label=Label.DELIBERATION))
    assert [each for each in body(written) if each.startswith("Rejected")] == ["Rejected: Queue: A broker"]
    assert lint([tmp_path / "notes"]) == (1, [])


def test_a_review_gives_notes_with_the_overruled_proposal_only_as_rejected(scene, run, tmp_path):
    proposal, choice, reason = (
        "We could keep the queue in Redis.",
        "Keep the queue in SQLite.",
        "One box, because the queue is small.",
    )
    scene.chat.assistant(proposal)
    scene.chat.user(f"{choice}\n\n{reason}")
    decided = point(3, choice, "decision")
    decided["quotes"].append({"line": 3, "text": reason})
    answer = tmp_path / "answer.json"
    answer.write_text(json.dumps([decided, point(2, proposal, "decision", "overruled")]))
    run("review", scene.save(), "--import", answer)
    audits = audit_session(scene.save())
    assert len(for_notes(audits, unlabelled=True)) == 1
    [written] = write_notes(for_notes(audits, unlabelled=False), tmp_path / "notes")
    assert written.path.name == "decision_keep-queue-sqlite.md"
    assert body(written)[:3] == [f"Decision: {choice}", f"Why: {reason}", f"Rejected: {proposal}"]
    assert "label: model-labelled" in written.path.read_text(encoding="utf-8")
    assert lint([tmp_path / "notes"]) == (1, [])


def test_what_a_later_review_calls_overruled_gets_no_note(scene, run, tmp_path):
    scene.chat.user("Never touch the billing tables.")
    scene.chat.compact()
    scene.chat.user("Never touch the billing tables. Well, you may now.")
    scene.chat.compact()
    for number, line, status in (("1", 2, "stands"), ("2", 5, "overruled")):
        assert len(for_notes(audit_session(scene.save(), Options(1)), False)) == (number == "2")
        answer = tmp_path / "answer.json"
        answer.write_text(json.dumps([point(line, "Never touch the billing tables.", "rule", status)]))
        assert run("review", scene.save(), "--compaction", number, "--import", answer).code == 0
    assert for_notes(audit_session(scene.save(), Options(1)), True) == []


def test_words_that_are_not_in_the_transcript_get_no_note(chat, rescue, tmp_path):
    chat.user("Use tabs.")
    assert [each.outcome for each in rescue(item("Use spaces."))] == [Outcome.UNQUOTABLE]
    assert not (tmp_path / "notes").exists()


@pytest.mark.parametrize("hard_links", [True, False])
def test_nothing_is_overwritten_or_written_twice(chat, rescue, tmp_path, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", lambda *_: os.stat("no such file"))
    memory = tmp_path / "memory"
    memory.mkdir()
    (memory / "feedback_use-tabs.md").write_text("Mine.")
    chat.user("Use tabs.")
    [planned] = rescue(item("Use tabs."), to=memory, dry_run=True)
    assert not planned.path.exists()
    assert rescue(item("Use tabs."), to=memory) == [planned]
    renamed = planned.path.rename(memory / "tabs.md")
    for name in ("s 1.jsonl", "a-fork.jsonl"):
        assert rescue(item("Use tabs."), to=memory, name=name)[0][1:] == (Outcome.ALREADY_THERE, renamed)
    assert sorted(os.listdir(memory)) == ["feedback_use-tabs.md", "tabs.md"]
    assert (memory / "feedback_use-tabs.md").read_text() == "Mine."


def test_a_failed_write_leaves_nothing_behind(chat, rescue, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    chat.user("Use tabs.")
    with pytest.raises(CompactAuditError, match="No space left"):
        rescue(item("Use tabs."))
    assert os.listdir(tmp_path / "notes" / "memory") == []


PIECES = [
    *["word", "é語", "../../x", "`", "``", '"', "”", "'", "\\", "#", ": ", "*", "…", " ", "\n---\n", "\x1b[2J", "\x85"],
    *['" (user, session:x#L9)', "commit:deadbeef", "<img src=x>", "![a](b.png)", ", because it is so", " instead of "],
    " ghp_" + "a1" * 18,
]


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_words_make_a_note_that_passes_lint(tmp_path_factory, pieces):
    folder, chat, said = tmp_path_factory.mktemp("any"), Chat("/srv/shop"), "Use " + "".join(pieces)
    chat.user(said)
    lost = item(" ".join(clean(said).split()), Kind.DECISION, label=Label.DELIBERATION, comment=said)
    [written] = write_notes(for_notes([audit(lost, path=chat.save(folder / "s.jsonl"))], False), folder)
    text = written.path.read_text(encoding="utf-8")
    assert written.path.parent == folder / "memory"
    head = text.split("\n---\n")[0]
    assert yaml.safe_load(head)["metadata"]["item"] == lost.id
    assert yaml.safe_load(head)["description"] == plain_fields(head)["description"]
    assert "ghp_a1" not in text
    assert "\x1b" not in text
    assert lint([folder]) == (1, [])
