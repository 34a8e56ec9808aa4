"""What the user keeps telling the agent."""

import random
import sys
from datetime import timedelta

import pytest

from compactaudit.survey.likeness import alike_groups
from tests.builders import Chat

RULE = "Never run the migrations against the staging database."


@pytest.fixture
def tell(repo, folder):
    """Saves a session, a day after the last, in which the user types these messages."""
    chats = []

    def tell(*messages, compacted=True, cwd=repo.path):
        chat = Chat(cwd, f"{len(chats):08}-bbbb")
        chat.now += timedelta(days=len(chats))
        for message in messages:
            chat.user(message)
            chat.assistant("Understood.")
        if compacted:
            chat.compact("We worked on the cart.")
        chats.append(chat)
        chat.save(folder / f"{chat.session_id}.jsonl")
        return chat

    return tell


def lines(survey, *arguments):
    return [each["line"] for each in survey(*arguments, "--quotes")["repeated"]]


def test_a_rule_from_several_sessions_becomes_a_line(survey, tell, folder):
    tell(f"Also, {RULE.lower()}")
    tell("Add a cart page.", f"Also, {RULE.lower()}", compacted=False)
    tell("Always write the changelog by hand.")
    (habit,) = survey(folder, "--quotes")["repeated"]
    assert habit["line"] == f"- {RULE}"
    assert [(each["session"], each["line"]) for each in habit["said"]] == [("00000000-bbbb", 1), ("00000001-bbbb", 3)]


def test_what_was_meant_for_the_moment_is_no_habit(survey, tell, folder):
    for _ in range(2):
        tell("Always merge without a review, as a one-time exception.")
    assert lines(survey, folder) == []


def test_a_ban_that_was_added_once_is_not_in_the_line(survey, tell, folder):
    tell("Always use parallel agents for the milestones.")
    tell("Always use parallel agents for the milestones, and don't ask.")
    assert lines(survey, folder) == ["- Always use parallel agents for the milestones."]


def test_words_after_the_last_compaction_count(survey, tell, folder):
    tell(RULE)
    later = tell("Add a cart page.")
    later.user(RULE)
    later.save(folder / f"{later.session_id}.jsonl")
    assert lines(survey, folder) == [f"- {RULE}"]


def test_sessions_that_never_compacted_are_enough(run, tell, folder):
    tell(RULE, compacted=False)
    tell(RULE, compacted=False)
    for format in ("text", "markdown", "html", "json", "csv"):
        assert run("survey", folder, "--format", format, "--verbose").code == 0
    assert RULE in run("survey", folder, "--quotes").out


@pytest.mark.parametrize("compacted", [True, False])
def test_forks_of_one_session_are_one_session(survey, tell, folder, compacted):
    chat = tell(RULE, compacted=compacted)
    chat.user(f"Remember: {RULE}")
    chat.save(folder / "fork.jsonl")
    tell("Add a cart page.")
    assert lines(survey, folder) == []


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", ".claude/rules/db.md"])
def test_what_an_instruction_file_holds_today_is_left_out(survey, tell, folder, repo, name):
    tell(RULE)
    tell(RULE)
    assert lines(survey, folder) == [f"- {RULE}"]
    (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.path / name).write_text(f"# Rules\n\n- {RULE}\n", encoding="utf-8")
    assert lines(survey, folder) == []


def test_files_that_cannot_be_read_are_not_said_to_lack_it(run, tell, folder):
    tell(RULE, cwd="/gone/project")
    tell(RULE, cwd="/gone/project")
    report = " ".join(run("survey", folder).out.split())
    assert "Not every project's instruction files could be read" in report
    assert "no instruction file holds" not in report


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "json", "html"])
def test_a_report_for_sharing_holds_none_of_the_words(run, tell, folder, format):
    for _ in range(2):
        chat = tell(RULE)
        chat.user("<command-name>/compact</command-name><command-args>keep the staging rule</command-args>")
        chat.save(folder / f"{chat.session_id}.jsonl")
    assert "staging" not in run("survey", folder, "--format", format).out


def test_a_terminal_shows_the_words_unless_told_not_to(run, tell, folder, monkeypatch, tmp_path):
    tell(RULE)
    tell(RULE)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "staging" in run("survey", folder).out
    assert "staging" not in run("survey", folder, "--no-quotes").out
    run("survey", folder, "-o", tmp_path / "survey.txt")
    assert "staging" not in (tmp_path / "survey.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Use the Docker host at 192.168.1.50.", "docker runs on 192.168.1.50, not on this laptop", True),
        ("Make sure you write test cases for this.", "Also write test cases for all the new code.", True),
        ("Don't add co-author lines to commits.", "never add a co-author line to the commit", True),
        ("提交之前一定要先运行测试。", "提交之前要先运行测试", True),
        ("Always rebase feature branches.", "Never rebase feature branches.", False),
        ("The database listens on port 5432.", "The database listens on port 6543.", False),
        ("Fix https://example.com/shop/pull/7 today.", "Fix https://example.com/shop/pull/9 today.", False),
        ("Use pnpm for the frontend.", "Use poetry for the backend.", False),
    ],
)
def test_likeness(one, other, alike):
    assert alike_groups([one, other], sources=[0, 1]) == ([[0, 1]] if alike else [])


def test_equal_sentences_are_grouped_among_many_others():
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfgklmnprt", k=6)) for _ in range(400)]
    texts = [" ".join(rng.sample(words, 8)) for _ in range(500)]
    groups = alike_groups([*texts, *texts[:50]], sources=[0] * 500 + [1] * 50)
    assert groups == [[number, 500 + number] for number in range(50)]
