import asyncio
from dataclasses import replace

import pytest
from textual import events

from compactaudit.api import audit_session
from compactaudit.labelling.screen.app import LabelApp
from compactaudit.labelling.store import Change, Field, Store, Subject, store_path
from compactaudit.labelling.worklist import Worklist
from compactaudit.model import Basis, Fate, Kind, Label
from tests.builders import Chat
from tests.report.made import RULE, audit, full_audit, item

NAMES = [item(f"name_{letter}") for letter in "abcd"]


def shown(audits, *keys, size=(80, 24)):
    """The screen's text after these keys, all typed at once. A function among them is called in its turn."""

    async def drive(app):
        async with app.run_test(size=size) as pilot:
            for key in keys:
                if callable(key):
                    await pilot.pause()
                    key(app)
                else:
                    app.post_message(key if isinstance(key, events.Event) else events.Key(key, None))
            await pilot.pause()
            await pilot.pause()
            return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

    with Store() as store:
        return asyncio.run(drive(LabelApp(Worklist(audits, store))))


def labels():
    with Store() as store:
        return {record.subject.text: record.label for record in store.records()}


def comments():
    with Store() as store:
        return {record.subject.text: record.comment for record in store.records() if record.comment}


def test_the_smallest_terminal_shows_the_item_and_every_label():
    text = shown([full_audit()])
    for wanted in (
        "rule, weakened · held nowhere",
        "Leave db/migrations alone",
        "user, line 3",
    ):
        assert wanted in text
    for wanted in ("missing   db/migrations, db/schema.sql", "Take care with the database", "o outdated", "q quit"):
        assert wanted in text


def test_each_key_saves_moves_on_and_updates_the_tally():
    text = shown([audit(NAMES)], "d", "n", "2", size=(120, 24))
    assert labels() == {"name_a": "deliberation", "name_b": "noise", "name_c": "instruction"}
    for wanted in ("3 of 4 labelled", "gone for good: 2 to 3 names", ">· name_d", "n noise 1"):
        assert wanted in text


def test_a_suggestion_is_stored_only_when_accepted():
    shown([audit([item("3f9a2c41", Kind.COMMIT), item("foo_bar"), item("unsure")])], "enter", "enter", "enter")
    assert labels() == {"3f9a2c41": "recoverable", "foo_bar": "noise"}


def test_skip_back_clear_and_undo():
    text = shown([audit(NAMES)], " ", "d", "r", "b", "x", "b", "a", "u")
    assert labels() == {"name_b": "deliberation"}
    assert ">d name_b" in text


def test_words_typed_fast_or_pasted_never_become_labels():
    shown([audit(NAMES)], events.Paste("dinner"), "c", *"drainn", "backspace", events.Paste(" it\nnow"), "enter", "n")
    assert labels() == {"name_a": "noise"}
    assert comments() == {"name_a": "drain it now"}


def test_escape_drops_a_comment():
    shown([audit(NAMES)], "c", *"no", "escape")
    assert labels() == {}


def test_labelling_all_touches_only_the_unlabelled_in_the_search_and_undoes_as_one():
    audits = [audit([*NAMES, item("other")])]
    shown(audits, "d", "/", *"NAME", "enter", "*", "n", "u", "*", "escape", "*", "a")
    assert labels() == {"name_a": "deliberation"} | dict.fromkeys(["name_b", "name_c", "name_d"], "artefact")


def test_filter_by_kind():
    audits = [audit([*NAMES, item("a/b.py", Kind.PATH)])]
    text = shown(audits, "f", "down", "down", "enter")
    assert "1/1 · path" in text
    assert "name_a" not in text


def test_a_search_with_no_match_takes_no_label():
    assert "Nothing matches" in shown([audit(NAMES)], "/", *"zz", "enter", "d", "enter", "c", "s", "v", "*", "tab")
    assert labels() == {}


def test_it_resumes_after_the_last_label_and_not_at_a_skipped_item():
    shown([audit(NAMES)], " ", "d")
    assert ">· name_c" in shown([audit(NAMES)])


def test_the_summary_and_the_help_take_no_labels():
    assert "We built the RetryQueue." in shown([audit(NAMES)], "s", "d")
    assert "Not a real thing." in shown([audit(NAMES)], "?", "n")
    assert labels() == {}


def test_near_misses_and_later_commits_are_shown():
    text = shown([full_audit(summary="We set retry_budgets.")], "/", *"retry_b", "enter")
    assert "retry_budgets (summary)" in text
    assert "reached git 3 days later" in text


def test_the_conversation_is_read_from_the_transcript(tmp_path):
    chat = Chat(tmp_path)
    chat.user("How do we stop the storm?")
    chat.assistant("First some filler.\n" * 40 + "We could use `name_a` here.\nIt would be a counter.")
    chat.user("I dislike nameA, honestly.")
    chat.compact()
    made = audit([item("name_a", lines=(2, 3), spellings=("name_a", "nameA"))])
    audits = [replace(made, session=made.session._replace(path=chat.save(tmp_path / "chat.jsonl")))]
    assert "It would be a counter." in shown(audits)
    assert "I dislike nameA, honestly." in shown(audits, "tab")
    assert "How do we stop the storm?" in shown(audits, "v")


def test_the_users_next_reply_is_under_a_name_on_the_smallest_terminal(scene):
    scene.chat.assistant("Filler.\n" * 30 + "We could use `name_a` here.\n" + "More filler.\n" * 30)
    scene.chat.assistant("Shall I?")
    scene.chat.user("No, that would be too clever.")
    text = shown(audit_session(scene.save()), "/", *"name_a", "enter", "end")
    assert text.index("We could use `name_a` here.") < text.index("user next, line 4  No, that would be too clever.")


def test_at_80_columns_a_row_of_the_list_has_the_whole_width():
    long = "Never run the migrations against the shared staging database."
    assert f">· {long}" in shown([audit([item(long, Kind.RULE)])])


def test_a_wrong_kept_is_overruled_and_the_overruling_undone():
    audits = [audit([*NAMES, item("Never push to main.", Kind.RULE, fate=Fate.KEPT)])]
    assert "Never push" not in shown(audits)
    assert "0 of 4 labelled" in shown(audits, "w", "*", "i", "u")
    text = shown(audits, "w", "i", "w")
    assert labels() == {"Never push to main.": Label.INSTRUCTION}
    assert "1 of 5 labelled" in text
    assert ">i Never push to main." in text


def test_a_candidate_is_in_the_headline_only_once_it_is_said_to_matter():
    audits = [audit([item("We could poll the queue.", Kind.DECISION, basis=Basis.CANDIDATE)])]
    assert "gone for good: nothing known" in shown(audits)
    assert "gone for good: 1 statement" in shown(audits, "d")
    assert "gone for good: nothing known" in shown(audits, "o")
    assert labels() == {"We could poll the queue.": Label.OUTDATED}


def test_another_labellers_work_appears():
    made = audit(NAMES)

    def other(app):
        with Store() as store:
            store.save([Change(Subject.of(made, NAMES[2]), Field.LABEL, "instruction")])

    shown([made], "d", other, "*", "n")
    assert list(labels().values()) == ["deliberation", "instruction", "noise", "noise"]


def test_a_label_that_cannot_be_saved_is_not_shown_as_saved():
    def block(app):
        store_path().parent.parent.mkdir(parents=True)
        store_path().parent.write_text("A file stands where the folder should be.")

    text = shown([audit(NAMES)], block, "d")
    for wanted in ("Cannot save labels", "0 of 4 labelled", ">· name_a"):
        assert wanted in text
    store_path().parent.unlink()
    store_path().parent.parent.rmdir()
    assert "Comment: precious" in shown([audit(NAMES)], block, "c", *"precious", "enter")


@pytest.mark.parametrize("keys", [(), ("v",), ("s",), ("n",), ("/", *"[/bold]", "enter"), ("c", *"[/bold]", "enter")])
def test_markup_stays_text(keys):
    hostile = "Never [/bold] or [@click=app.quit]this[/] :smile:"
    assert "[/bold]" in shown([audit([item(hostile, Kind.RULE)], summary=hostile)], *keys)


@pytest.mark.parametrize("size", [(20, 6), (40, 12), (200, 60)])
def test_any_size_works(size):
    made = audit([item(RULE, Kind.RULE), item("名前" * 300, Kind.PATH), item("held", fate=Fate.DISK)])
    shown([made], "d", "v", "end", "escape", "f", "escape", "?", "escape", "n", "r", size=size)
    assert list(labels().values()) == ["deliberation", "noise", "recoverable"]


def test_nothing_to_label_says_so():
    assert "Nothing to label" in shown([audit([item("safe", fate=Fate.GIT)])], "d", "f", "enter", "u")
