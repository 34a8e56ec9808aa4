"""Which sentences are statements, and of what kind."""

import pytest

from compactaudit.conversation.types import Block, Channel, Task
from compactaudit.model import Speaker
from compactaudit.statements.finding import covers_language, find_statements
from compactaudit.text.pastes import split_pastes
from tests.statements.said import blocks_of, found_in, texts_of

OPTIONS = """There are three ways to store the sessions:

1. Signed cookies that hold the whole session
2. A Redis cluster next to the web servers
3. A sessions table in Postgres

Which do you prefer?"""
LOG = "\n".join(f"2026-03-02 09:{n:02}:00 WARN pool: never reuse a closed connection, always retry" for n in range(30))


@pytest.mark.parametrize("reply", ["2", "option 2 please", "go with the second one"])
def test_a_pick_is_shown_with_its_option(reply):
    [pick] = [each for each in found_in("Add logins.", OPTIONS, reply) if each.speaker is Speaker.USER]
    assert (pick.kind, pick.text, pick.answers) == ("decision", reply, "A Redis cluster next to the web servers")


@pytest.mark.parametrize(("reply", "kind"), [("yes", "decision"), ("sounds good", "decision"), ("no", "rejected")])
def test_a_bare_reply_is_shown_with_its_proposal(reply, kind):
    proposal = "Want me to cache the exchange rates in Redis for an hour?"
    [found] = found_in("The page is slow.", f"It fetches rates on each request. {proposal}", reply)
    assert (found.kind, found.text, found.answers) == (kind, reply, proposal)


@pytest.mark.parametrize("asked", ["Shall I commit and push?", "Did the server restart?", "All tests pass."])
def test_a_yes_to_routine_is_no_decision(asked):
    assert found_in("Hello.", asked, "yes") == []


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
    assert [part for part, pasted in split_pastes(message) if pasted] == [LOG]
    assert "".join(part for part, _ in split_pastes(message)) == message


def test_the_assistant_makes_no_rules():
    assert texts_of("rule", "Any advice?", "Never store passwords in plain text. Always hash them.") == []


@pytest.mark.parametrize(
    ("first", "second", "superseded"),
    [
        ("Let's use Redis for the queue.", "Actually, let's use Postgres for the queue.", True),
        ("Don't touch the vendor folder.", "You can touch the vendor folder now.", True),
        ("Always squash the commits.", "Forget what I said about squashing the commits.", True),
        ("Let's use Redis for the queue.", "Actually, let's use Jinja for the emails.", False),
        ("Don't touch the vendor folder.", "You can touch the vendor folder just this once.", False),
        ("Don't touch the vendor folder.", "Actually, don't touch the lock file either.", False),
    ],
)
def test_only_a_reversal_supersedes(first, second, superseded):
    assert found_in(first, "Understood.", second)[0].superseded_by == (3 if superseded else None)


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


def test_an_earlier_summary_carries_rules_forward():
    summary = "Files:\n- cart.py holds the totals\n\nConstraints:\n- Never edit the generated client\n"
    [rule] = find_statements([Block(1, Speaker.SUMMARY, Channel.PROSE, summary)], ())
    assert (rule.kind, rule.speaker, rule.text) == ("rule", "summary", "Never edit the generated client")


@pytest.mark.parametrize(
    ("message", "covered"),
    [
        ("pls dont tuoch teh lockfile", True),
        ('Translate "ne touchez pas aux fichiers de la base" for the banner.', True),
        ("Ne touche pas aux migrations, et demande avant de pousser.", False),
        ("No toques la carpeta de migraciones, por favor.", False),
        ("Никогда не меняй файлы миграций.", False),
        ("不要修改数据库迁移文件。", False),
    ],
)
def test_language(message, covered):
    assert covers_language(blocks_of(message, "Understood, I will leave those alone.")) is covered


def test_the_options_that_a_pick_leaves_are_rejected():
    left = texts_of("rejected", "Add logins.", OPTIONS, "2")
    assert left == ["Signed cookies that hold the whole session", "A sessions table in Postgres"]
    assert texts_of("rejected", "Add logins.", OPTIONS, "What would Redis cost?") == []


def test_the_other_findings_of_a_review_are_not_rejected():
    findings = "I found two faults:\n\n1. The coupon is applied twice\n2. The invoice has no currency"
    assert texts_of("rejected", "Review it.", findings, "let's do 2") == []


def test_a_recommendation_by_number_is_shown_with_its_option():
    [advice] = found_in("Add logins.", OPTIONS.replace("Which do you prefer?", "I'd go with option 3 for this app."))
    assert advice.answers == "A sessions table in Postgres"


@pytest.mark.parametrize(
    ("turns", "kind"),
    [
        (["A few ground rules:\n- {}"], "rule"),
        (["Plan it.", "## Out of scope\n\n- {}"], "rejected"),
        (["Plan it.", "**Key decisions:**\n1. {}"], "decision"),
    ],
)
def test_a_lists_title_tells_what_its_entries_are(turns, kind):
    entry = "Monthly invoices by email"
    assert texts_of(kind, *(turn.format(entry) for turn in turns)) == [entry]


def test_a_list_of_constraints_ends_at_the_next_numbered_point():
    summary = "1. Constraints:\n   - Invoices in euros\n2. Next: the refund page.\n"
    assert [each.text for each in find_statements([Block(1, Speaker.SUMMARY, Channel.PROSE, summary)], ())] == [
        "Invoices in euros"
    ]


@pytest.mark.parametrize("opener", ["Oh, and ", "One more thing: ", "**Important:** ", "The totals are off. Also, "])
def test_words_that_lead_in_do_not_hide_a_rule(opener):
    [rule] = texts_of("rule", f"{opener}keep each commit small and focused.")
    assert rule.endswith("keep each commit small and focused.")


@pytest.mark.parametrize(
    "said",
    [
        "continue, network should be better now",
        "The callback never fires on Safari.",
        "It must be a caching issue.",
        "They don't get tired and don't need breaks.",
        "Should we use a queue here?",
    ],
)
def test_small_talk_and_symptoms_are_no_statements(said):
    assert found_in("Hello.", "Hello.", said) == []


def test_a_list_of_remaining_work_is_open():
    assert texts_of("open", "Go.", "Remaining work:\n- The rollback script") == ["The rollback script"]


def test_an_error_of_two_words_counts():
    assert texts_of("error", "It fails with\nKeyError: 'customer_id'") == ["KeyError: 'customer_id'"]
