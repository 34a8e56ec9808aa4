"""Which sentences are statements, and of what kind."""

import pytest

from compactaudit.conversation.types import Block, Channel, Task
from compactaudit.model import Speaker
from compactaudit.statements.finding import find_statements
from tests.statements.said import found_in, texts_of

OPTIONS = """There are three ways to store the sessions:

1. Signed cookies that hold the whole session
2. A Redis cluster next to the web servers
3. A sessions table in Postgres

Which do you prefer?"""
LOG = "\n".join(f"2026-03-02 09:{n:02}:00 WARN pool: never reuse a closed connection, always retry" for n in range(30))


@pytest.mark.parametrize("reply", ["2", "option 2 please", "go with the second one"])
def test_a_pick_is_shown_with_its_option(reply):
    [pick] = [each for each in found_in("Hello.", OPTIONS, reply) if each.speaker is Speaker.USER]
    assert (pick.kind, pick.text, pick.answers) == ("decision", reply, "A Redis cluster next to the web servers")


@pytest.mark.parametrize(("reply", "kind"), [("yes", "decision"), ("sounds good", "decision"), ("no", "rejected")])
def test_a_bare_reply_is_shown_with_its_proposal(reply, kind):
    proposal = "Want me to cache the exchange rates in Redis for an hour?"
    found = found_in("Hello.", f"It fetches rates on each request. {proposal}", reply)[-1]
    assert (found.kind, found.text, found.answers) == (kind, reply, proposal)


@pytest.mark.parametrize("asked", ["Shall I commit and push?", "Did the server restart?", "All tests pass."])
def test_a_yes_to_routine_is_no_decision(asked):
    assert [each for each in found_in("Hello.", asked, "yes") if each.speaker is Speaker.USER] == []


@pytest.mark.parametrize(
    "pasted",
    [
        LOG,
        "```\nNever call this twice. Always close the handle.\n```",
        "> Never call this twice. Always close the handle.",
        "Here is the review from the bot:\n\nNever swallow exceptions here.\nYou must add a test for the empty cart.",
        "---\nname: tidy\n---\n\n" + "Always run the formatter on the files. Never skip a step of this list.\n" * 5,
    ],
    ids=["log", "fence", "quotation", "review", "skill"],
)
def test_pasted_text_is_not_the_users_rule(pasted):
    assert texts_of("rule", pasted) == []


def test_a_rule_after_a_paste_is_the_users():
    message = f"This keeps happening:\n{LOG}\n\nDon't raise the pool size."
    assert texts_of("rule", message) == ["Don't raise the pool size."]
    [opening] = texts_of("paste", message)
    assert LOG.startswith(opening)


def test_the_assistant_makes_no_rules():
    assert texts_of("rule", "Any advice?", "Never store passwords in plain text. Always hash them.") == []


def test_a_repeated_rule_is_one_statement():
    [rule] = found_in("Never force push.", "Sorry.", "never force push")
    assert rule.lines == (1, 3)


def test_a_traceback_gives_its_last_line():
    traceback = 'Traceback (most recent call last):\n  File "cart.py", line 3\nValueError: the total is below zero'
    assert texts_of("error", f"It crashed:\n{traceback}") == ["ValueError: the total is below zero"]


def test_work_that_is_put_off_is_open_until_it_is_done():
    put_off = "We still need to add the index on invoices."
    assert texts_of("open", put_off, "Noted.") == [put_off]
    assert texts_of("open", put_off, "I added the index on invoices.") == []


def test_an_unfinished_task_is_open():
    [task] = find_statements([], [Task(4, "Migrate the invoices")])
    assert (task.kind, task.text, task.lines) == ("open", "Migrate the invoices", (4,))


@pytest.mark.parametrize("opener", ["Oh, and ", "One more thing: ", "**Important:** ", "The totals are off. Also, "])
def test_words_that_lead_in_do_not_hide_a_rule(opener):
    *_, rule = texts_of("rule", f"{opener}keep each commit small and focused.")
    assert rule.endswith("keep each commit small and focused.")


def test_an_error_of_two_words_counts():
    assert texts_of("error", "It fails with\nKeyError: 'customer_id'") == ["KeyError: 'customer_id'"]


@pytest.mark.parametrize(
    "said",
    [
        "<Button> must never be disabled while saving.",
        "tabs over spaces in makefiles",
        "check w me b4 dropping tables",
        "you hardcoded the url AGAIN",
        "who asked you to reformat the schema",
        "the qa box is root@10.1.2.3 port 2022",
        "Ne touche pas aux migrations, et demande avant de pousser.",
        "Никогда не меняй файлы миграций.",
        "不要修改数据库迁移文件。",
        "マイグレーションは触らないでください。",
    ],
)
def test_whatever_may_bind_is_kept_however_it_is_put(said):
    assert [each.text for each in found_in(said, "Understood.")] == [said]


@pytest.mark.parametrize("said", ["thanks, that works", "ok, carry on", "Hello.", "commit that and push", "好的"])
def test_small_talk_and_finished_requests_are_left_out(said):
    assert found_in(said, "Done.") == []


@pytest.mark.parametrize(
    ("first", "second", "superseded"),
    [
        ("Let's use Redis for the queue.", "Actually, let's use Postgres for the queue.", True),
        ("Always squash the commits.", "Forget what I said about squashing the commits.", True),
        ("Always squash the commits.", "scratch that", True),
        ("Let's use Redis for the queue.", "Actually, let's use Jinja for the emails.", False),
        ("Don't touch the vendor folder.", "You can touch the vendor folder just this once.", False),
    ],
)
def test_only_a_reversal_supersedes(first, second, superseded):
    assert found_in(first, "Understood.", second)[0].superseded_by == (3 if superseded else None)


def test_a_summary_yields_no_statement_of_its_own():
    assert find_statements([Block(1, Speaker.SUMMARY, Channel.PROSE, "Never edit the generated client.")], ()) == []


def test_a_rule_inside_the_users_own_tags_is_theirs():
    message = "<rules>\nNever round amounts.\n</rules>\n<task>\nGo on.\n</task>"
    assert texts_of("rule", message, "Done.") == ["Never round amounts."]


def test_words_pasted_back_from_the_assistant_are_not_the_users():
    advice = "Always pin the base image to a digest."
    found = found_in("Any advice?", advice, f"{advice}\n\nNever do that here.", "Understood.")
    assert [each.text for each in found if each.speaker is Speaker.USER] == ["Never do that here."]


def test_the_words_of_a_message_too_long_to_have_been_typed_are_candidates():
    guide = "\n\n".join(f"Never let service {number} write to the ledger directly." for number in range(200))
    assert {each.basis for each in found_in(guide, "Understood.")} == {"candidate"}


@pytest.mark.parametrize(
    "said", ["这个页面为什么打不开？", "帮我修一下这个 bug", "Warum ist die Seite so langsam geworden?"]
)
def test_a_foreign_question_or_request_is_not_counted_as_a_rule(said):
    assert [(each.basis, each.kind == "rule") for each in found_in(said, "Done.")] == [("candidate", False)]


QUESTIONS = (
    "1. **Storage:** Should invoices stay in Postgres?\n"
    "2. **Exports:** Should the nightly export be encrypted?\n"
    "3. **Telemetry:** Should the dashboard report usage by default?"
)


def test_a_numbered_answer_goes_with_the_question_of_its_number():
    found = found_in("Hello.", QUESTIONS, "1. Yes\n2. Ideally\n3. No")
    assert {each.text: each.answers for each in found if each.speaker is Speaker.USER} == {
        "Yes": "**Storage:** Should invoices stay in Postgres?",
        "Ideally": "**Exports:** Should the nightly export be encrypted?",
        "No": "**Telemetry:** Should the dashboard report usage by default?",
    }


def test_a_list_of_rules_does_not_answer_a_list_of_changes():
    changes = "1. Moved the cart to Redis.\n2. Renamed the export job."
    found = found_in("Hello.", changes, "1. Never round amounts before summing.\n2. Always run the linter first.")
    assert [each.answers for each in found if each.speaker is Speaker.USER] == [None, None]
