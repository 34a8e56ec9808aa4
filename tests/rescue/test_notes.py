import os
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compactaudit.errors import CompactAuditError
from compactaudit.model import Kind, Label, Speaker
from compactaudit.rescue.lint import lint
from compactaudit.rescue.selection import for_notes
from compactaudit.rescue.writing import Outcome, write_notes
from compactaudit.text.masking import clean
from tests.builders import Chat
from tests.rescue.made import audit, item

CHOICE = "Use SQLite rather than Postgres, because it is one file."


@pytest.fixture
def chat():
    return Chat("/srv/shop")


@pytest.fixture
def rescue(chat, tmp_path):
    def rescue(*items, to=tmp_path / "notes", name="s 1.jsonl", **more):
        made = audit(*items, path=chat.save(tmp_path / name))
        return list(write_notes(for_notes([made], unlabelled=True), to, **more))

    return rescue


def body(written):
    """The note's paragraphs, without their receipts."""
    text = written.path.read_text(encoding="utf-8").split("\n---\n\n")[1]
    return [each.split('" (')[0].replace(': "', ": ", 1) for each in text.strip().split("\n\n")]


def test_a_whole_note(chat, rescue, tmp_path):
    chat.user(CHOICE)
    [written] = rescue(item(CHOICE, Kind.DECISION, label=Label.DELIBERATION, comment="No one\nruns servers."))
    _, head, text = written.path.read_text(encoding="utf-8").split("---\n")
    fields, receipt = yaml.safe_load(head), "(user, session:s%201#L1, 2026-03-02T09:01:00Z)"
    assert written.path == tmp_path / "notes/memory/decision_use-sqlite-rather-than-postgres-because-it-is.md"
    assert (datetime.now(UTC) - datetime.fromisoformat(fields["created"])).days == 0
    assert (fields["metadata"]["area"], fields["metadata"]["receipts"]) == ("shop", ["session:s%201#L1"])
    assert text == (
        f'\nDecision: "{CHOICE}" {receipt}\n\n'
        f'Why: "because it is one file." {receipt}\n\n'
        "Why: No one runs servers. (the user's comment when labelling)\n\n"
        f'Rejected: "rather than Postgres" {receipt}\n'
    )
    assert lint([tmp_path / "notes"]) == (1, [])


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("Use tabs.", None),
        ("Use tabs since Monday.", None),
        ("Use tabs, it should be four wide.", None),
        ("Use tabs. I was late because the train broke.", None),
        ("If the file is new, it gets tabs everywhere.", None),
        ("Use tabs. Since we are here, fix the typo.", None),
        ("Use tabs, they keep the diffs small.", "they keep the diffs small."),
        ("Use tabs. Otherwise the diffs are huge.", "Otherwise the diffs are huge."),
    ],
)
def test_a_reason_is_quoted_or_said_to_be_missing(chat, rescue, said, reason):
    chat.user(said)
    [written] = rescue(item(said.split(". ")[0]))
    assert written.path.name.startswith("feedback_")
    assert body(written)[-2:] == [
        f"Why: {reason or 'no reason was recorded beyond the words quoted here.'}",
        "Rejected: none recorded.",
    ]


def test_neighbouring_words_are_kept_but_noise_is_not(chat, rescue):
    chat.assistant("We could add `tax_id` to orders. Or a table. Which one?")
    chat.user("No new column. Take the table. It exists already. Never mind the weather.")
    name = item(
        "tax_id",
        Kind.IDENTIFIER,
        1,
        Speaker.ASSISTANT,
        quote="We could add `tax_id` to orders.",
        label=Label.DELIBERATION,
    )
    written = rescue(
        name,
        item("Take the table.", Kind.DECISION, 2, answers="Which one?"),
        item("No new column.", Kind.REJECTED, 2),
        item("Never mind the weather.", line=2, label=Label.NOISE),
    )
    assert len(written) == 3
    assert body(written[0])[:4] == [
        "Discussed: We could add `tax_id` to orders.",
        "Name: tax_id",
        "Said next: Or a table. Which one?",
        "The user's next message: No new column. Take the table. It exists already.",
    ]
    assert body(written[1])[1:3] == ["In answer to: Which one?", "Said next: It exists already."]
    assert body(written[1])[-1] == body(written[2])[-1] == "Rejected: No new column."


def test_a_name_takes_its_verdict_from_the_statement_that_turned_it_down(chat, rescue):
    refusal = "I don't want a circuit breaker, it would block live orders."
    chat.assistant("One way is a `CircuitBreaker`.")
    chat.user("Let me think.")
    chat.user(refusal)
    name = item("CircuitBreaker", Kind.IDENTIFIER, 1, Speaker.ASSISTANT, label=Label.DELIBERATION)
    written = rescue(replace(name, quote="One way is a `CircuitBreaker`."), item(refusal, line=3))
    assert body(written[0])[2:] == ["Why: it would block live orders.", f"Rejected: {refusal}"]


def test_the_options_not_picked_are_rejected(chat, rescue, tmp_path):
    options = [{"label": "Queue", "description": "A broker"}, {"label": "Table", "description": "No new parts"}]
    question = {"questions": [{"question": "Where?", "options": options}]}
    chat.tool("AskUserQuestion", question, toolUseResult={"answers": {"Where?": "Table"}})
    [written] = rescue(item("Table", Kind.DECISION, 2, answers="Where?"))
    assert [each for each in body(written) if each.startswith("Rejected")] == ["Rejected: Queue: A broker"]
    assert lint([tmp_path / "notes"]) == (1, [])


def test_a_rule_that_a_summary_quoted_cites_the_user(chat, rescue):
    chat.user("Use tabs.")
    chat.compact("Rules: Use tabs.")
    [written] = rescue(item("Use tabs.", line=3, speaker=Speaker.SUMMARY))
    assert '"Use tabs." (user, session:s%201#L1,' in written.path.read_text(encoding="utf-8")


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
    assert yaml.safe_load(text.split("\n---\n")[0])["metadata"]["item"] == lost.id
    assert "ghp_a1" not in text
    assert "\x1b" not in text
    assert lint([folder]) == (1, [])
