"""The brief reaches the right model, at once, and once."""

import os
import time

import pytest

from compactaudit.hooks import log
from compactaudit.hooks.state import state_folder
from compactaudit.rescue import restore
from tests.builders import Chat
from tests.hooks.session import OTHER_RULE, RULE, SILENCE, Session, tagged

SECRET = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5"


def age(files, seconds):
    for file in files:
        os.utime(file, (time.time() - seconds,) * 2)


def restored(answer):
    return [rule for rule in (RULE, OTHER_RULE) if rule in answer.context]


@pytest.mark.parametrize("trigger", ["auto", "manual"])
def test_what_the_summary_lost_arrives_at_once_and_once(session, trigger):
    answer = session.compact(OTHER_RULE, trigger)
    assert (restored(answer), answer.event) == ([RULE], "SessionStart")
    assert answer.notice == "compactaudit restored 1 passage of yours from before the compaction."
    assert session.prompt() == SILENCE


def test_it_arrives_again_after_the_next_compaction(session):
    session.compact(OTHER_RULE)
    session.says("Never rename the nightly job.")
    answer = session.compact(OTHER_RULE)
    assert restored(answer) == [RULE]
    assert "Never rename the nightly job." in answer.context


def test_a_summary_that_lost_nothing_is_followed_by_nothing(session):
    assert session.compact(f"{RULE} {OTHER_RULE}") == SILENCE
    assert session.prompt() == SILENCE
    assert [entry.message for entry in log.entries()] == ["Found nothing to restore."]


def test_the_summarisers_analysis_keeps_nothing(session):
    session.begin()
    session.summarise(f"<analysis>\n{RULE}\n</analysis>\n\n{tagged(OTHER_RULE)}")
    assert restored(session.end()) == [RULE]


@pytest.mark.parametrize(
    "messages",
    [
        [f"No. {RULE}", tagged(OTHER_RULE)],
        [tagged(RULE), tagged(OTHER_RULE)],
        [tagged(OTHER_RULE), f"Suggested prompt: {RULE}"],
        [RULE, OTHER_RULE],
    ],
    ids=["retried", "retried with tags", "another helper", "never tagged"],
)
def test_the_right_one_of_several_messages_is_the_summary(session, messages):
    session.begin()
    for message in messages:
        session.summarise(message)
    assert restored(session.end()) == [RULE]


@pytest.mark.parametrize("begun", [True, False])
def test_without_a_summary_the_users_words_come_back(session, begun):
    if begun:
        session.begin()
    answer = session.end()
    assert restored(answer) == [RULE, OTHER_RULE]
    assert "The summary was not available" in answer.notice
    assert session.end() == SILENCE
    session.chat.compact()
    assert session.prompt() == SILENCE
    session.says("Never rename the nightly job.")
    assert "nightly job" in session.end().context


def test_a_message_from_before_the_compaction_is_not_its_summary(session):
    session.summarise(tagged(RULE))
    assert not list(state_folder().glob("*"))
    session.begin()
    assert RULE in session.end().context


def test_a_summary_prepared_early_is_compared_with_what_was_said_since(session):
    session.begin()
    session.summarise(tagged(OTHER_RULE))
    assert session.prompt() == SILENCE
    session.says("Never rename the nightly job.")
    answer = session.end()
    assert restored(answer) == [RULE]
    assert "nightly job" in answer.context


def test_a_cancelled_compactions_summary_is_not_used_for_the_next(session):
    session.begin()
    session.summarise(tagged(RULE))
    assert session.prompt() == SILENCE
    session.begin()
    assert RULE in session.end().context


def test_an_old_summary_is_not_trusted(session):
    session.begin()
    session.summarise(tagged(RULE))
    age(state_folder().iterdir(), 2 * 3600)
    assert RULE in session.end().context


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"time": "soon"}', b"\xff\x00"])
def test_damaged_state_costs_only_the_comparison(session, damage):
    session.begin()
    session.summarise(tagged(RULE))
    for file in state_folder().iterdir():
        file.write_bytes(damage)
    assert session.prompt() == SILENCE
    assert RULE in session.end().context


def test_with_nowhere_to_write_the_users_words_still_come_back(session):
    state_folder().parent.parent.mkdir(parents=True, exist_ok=True)
    state_folder().parent.write_text("A file where the folder should be.")
    assert RULE in session.compact().context


def test_a_missed_brief_arrives_with_the_next_prompt(session):
    session.begin()
    session.chat.compact(OTHER_RULE)
    session.fire("SessionEnd")
    answer = session.prompt()
    assert (restored(answer), answer.event) == ([RULE], "UserPromptSubmit")
    assert session.prompt() == SILENCE


def test_a_boundary_that_is_already_written_gives_the_same_brief(session):
    session.begin()
    session.chat.compact(OTHER_RULE)
    assert restored(session.end()) == [RULE]
    assert session.prompt() == SILENCE


def test_talk_of_a_boundary_is_no_boundary(session):
    session.begin()
    session.chat.tool("Custom", {"subtype": "compact_boundary"})
    assert session.prompt() == SILENCE


def test_a_failure_is_told_logged_and_tried_once_more(session, monkeypatch):
    def fail(*_):
        raise MemoryError(f"with {SECRET}")

    monkeypatch.setattr(restore, "live_brief", fail)
    monkeypatch.setattr(restore, "last_brief", fail)
    for answer in (session.compact(), session.prompt()):
        assert (answer.context, "install --check" in answer.notice) == ("", True)
    assert session.prompt() == SILENCE
    assert [entry.outcome for entry in log.entries()] == ["failed", "failed"]
    assert SECRET not in log.log_file().read_text()


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "fork"])
def test_no_other_start_gets_a_brief(session, source):
    assert session.fire("SessionStart", source=source) == SILENCE


def test_two_sessions_compact_at_the_same_time(session, home, answer):
    other = Session(home / ".claude", answer, "22222222-aaaa").says(RULE, OTHER_RULE)
    session.begin()
    other.begin()
    session.summarise(tagged(OTHER_RULE))
    other.summarise(tagged(RULE))
    assert (restored(session.end()), restored(other.end())) == ([RULE], [OTHER_RULE])


def test_a_named_subagent_gets_nothing(session):
    session.begin(agent_id="b2", agent_type="Explore")
    session.summarise(tagged(RULE))
    assert session.end(agent_id="b2", agent_type="Explore") == SILENCE
    assert session.prompt() == SILENCE
    assert restored(session.compact(OTHER_RULE)) == [RULE]


def test_a_subagents_summary_is_not_taken_for_its_parents(session):
    session.begin()
    session.begin(agent_id="b2", agent_type="Explore")
    session.summarise(tagged(RULE))
    assert session.end(agent_id="b2", agent_type="Explore") == SILENCE
    assert RULE in session.end().context


def test_a_subagents_report_is_no_summary(session):
    session.begin()
    session.summarise(tagged(RULE), agent_type="Explore")
    assert RULE in session.end().context


def test_a_session_run_as_an_agent_has_a_summariser_of_that_type(session):
    session.begin(agent_type="clerk")
    session.summarise(tagged(OTHER_RULE), agent_type="clerk")
    session.summarise(tagged(RULE), agent_type="clerk", agent_transcript_path=str(session.path))
    assert restored(session.end(agent_type="clerk")) == [RULE]


@pytest.mark.parametrize(("answered", "wanted"), [(["t2"], []), (["t1", "t2"], [RULE, OTHER_RULE])])
def test_an_unnamed_subagent_is_known_by_its_parent_waiting(session, answered, wanted):
    for call, tool in (("t1", "Agent"), ("t2", "Read")):
        session.chat.assistant([{"type": "tool_use", "id": call, "name": tool, "input": {}}], message_id="m")
    for call in answered:
        session.chat.user([{"type": "tool_result", "tool_use_id": call, "content": "ok"}])
    session.begin()
    session.summarise(tagged("We talked."))
    assert restored(session.end()) == wanted
    assert session.prompt() == SILENCE


@pytest.mark.parametrize(
    ("version", "trigger", "quiet_seconds", "at_once"),
    [
        ("2.1.252", "auto", 1, False),
        ("2.1.252", "auto", 600, True),
        ("2.1.252", "manual", 1, True),
        ("2.1.358", "auto", 1, True),
    ],
)
def test_beside_a_background_subagent_an_old_release_waits_for_proof(session, version, trigger, quiet_seconds, at_once):
    subagent = Chat("/project")
    subagent.bash("make")
    age([subagent.save(session.path.with_suffix("") / "subagents" / "agent-b2.jsonl")], quiet_seconds)
    session.chat.assistant("Started.", version=version)
    assert (RULE in session.compact(trigger=trigger).context) is at_once
    assert (RULE in session.prompt().context) is not at_once


def test_only_masked_prose_comes_back_and_within_the_limit(session):
    session.chat.bash("cat notes", "Never mention TOOL_OUTPUT_WORD, because it must stay out.")
    session.says(*(f"Never put {'🚀' * 60} in report {number}, as it breaks." for number in range(300)))
    session.says(f"Always deploy with the token {SECRET} and never another.")
    context = session.compact().context
    assert 1000 < len(context.encode("utf-16-le")) // 2 < 10_000
    assert "TOOL_OUTPUT_WORD" not in context
    assert SECRET not in context


def test_state_is_private_masked_and_removed(session):
    session.begin()
    session.summarise(tagged(f"The token is {SECRET} \ud83d."))
    files = list(state_folder().iterdir())
    assert b"The token is" in b"".join(file.read_bytes() for file in files)
    assert not any(SECRET.encode() in file.read_bytes() for file in files)
    session.end()
    if os.name != "nt":
        assert {file.stat().st_mode & 0o077 for file in (state_folder(), log.log_file())} == {0}
    assert [file.read_bytes() for file in state_folder().iterdir()] == [b""]
    session.fire("SessionEnd")
    assert not list(state_folder().iterdir())


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_the_stored_summary_is_its_owners_alone(session):
    session.begin()
    session.summarise(tagged("We talked."))
    assert [file.stat().st_mode & 0o777 for file in state_folder().iterdir()] == [0o600, 0o600]


@pytest.mark.parametrize(("hours", "left"), [(2, [".pending"]), (8 * 24, [])])
def test_what_a_killed_session_left_is_swept(session, home, answer, hours, left):
    session.begin()
    session.summarise(tagged("We talked."))
    age(state_folder().iterdir(), hours * 3600)
    Session(home / ".claude", answer, "22222222-aaaa").fire("SessionEnd")
    assert [file.suffix for file in state_folder().iterdir()] == left


def test_the_log_stays_small():
    for number in range(600):
        log.record(log.Outcome.FAILED, "11111111", f"{number}\n\t" + "word " * 200)
    assert sum(file.stat().st_size for file in log.log_file().parent.iterdir()) < 140_000
    assert log.entries()[0].message.startswith("599 word")
