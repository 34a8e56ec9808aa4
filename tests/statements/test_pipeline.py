"""A statement's way from the transcript to the report."""

import json

import pytest

from compactaudit.model import Family
from tests.builders import AFTER

WITH_PATHS = "Leave db/migrations alone; schema changes go in db/schema.sql."
NO_PATH = "show me the plan and wait before you change anything"


def statements(scene, summary="We talked."):
    scene.chat.compact(summary)
    return {item.text: item for item in scene.audit().items if item.family is Family.STATEMENT}


def rule_after(scene, rule, summary="We talked."):
    scene.chat.user(rule)
    scene.chat.assistant("Understood.")
    return statements(scene, f"1. The cart now rounds its totals.\n2. {summary}\n3. Next: the invoice page.")[rule]


@pytest.mark.parametrize(
    ("rule", "summary", "survival"),
    [
        (WITH_PATHS, f'The user said: "{WITH_PATHS}"', "verbatim"),
        (WITH_PATHS, "Never edit db/migrations. Changes to the schema belong in db/schema.sql.", "reworded"),
        (WITH_PATHS, "take care with the migrations", "weakened"),
        (WITH_PATHS, "update db/migrations and db/schema.sql", "weakened"),
        (WITH_PATHS, "We talked.", "dropped"),
        (NO_PATH, f'The user said: "{NO_PATH}"', "verbatim"),
        (NO_PATH, "Present a plan and wait for approval before making any edits.", "reworded"),
        (NO_PATH, "The user likes to see plans.", "weakened"),
        (NO_PATH, "Make the changes, then show the plan.", "weakened"),
        (NO_PATH, "We talked.", "dropped"),
    ],
)
def test_survival_of_a_rule(scene, rule, summary, survival):
    item = rule_after(scene, rule, summary)
    assert (item.kind, item.speaker, item.survival) == ("rule", "user", survival)
    assert item.fate == ("kept" if survival in ("verbatim", "reworded") else "nowhere")
    assert bool(item.missing) == (survival == "weakened")


def test_a_weakened_rule_names_what_went_missing(scene):
    item = rule_after(scene, WITH_PATHS, "take care with the migrations")
    assert {"db/migrations", "db/schema.sql"} <= set(item.missing)
    assert "take care with the migrations" in item.closest


@pytest.mark.parametrize(
    ("rule", "note"),
    [
        (WITH_PATHS, WITH_PATHS),
        (WITH_PATHS, "Do not edit db/migrations. Put schema changes in db/schema.sql."),
        (NO_PATH, NO_PATH),
        (NO_PATH, "Always show the plan and wait for approval before changing anything."),
    ],
)
def test_a_rule_that_claude_md_held(scene, rule, note):
    scene.repo.commit({"CLAUDE.md": f"# Shop\n\n- {note}\n"})
    item = rule_after(scene, rule)
    assert (item.survival, item.fate) == ("dropped", "notes")
    assert item.evidence[0].path.endswith("CLAUDE.md")


def test_a_note_written_afterwards_holds_nothing(scene):
    scene.repo.commit({"CLAUDE.md": WITH_PATHS}, when=AFTER)
    assert rule_after(scene, WITH_PATHS).fate == "nowhere"


def test_sharing_its_paths_with_code_does_not_hold_a_rule(scene):
    scene.repo.commit({"db/schema.sql": "", "db/migrations/1.sql": "", "run.sh": "cp db/schema.sql db/migrations\n"})
    assert rule_after(scene, WITH_PATHS).fate == "nowhere"


def test_a_commit_message_holds_a_rejected_option(scene):
    said = "We tried websockets and dropped them because the proxy kills idle connections."
    scene.repo.commit({}, "Poll for updates\n\nWebsockets were dropped: the proxy kills idle connections.")
    scene.chat.user(said)
    item = statements(scene)[said]
    assert (item.kind, item.fate) == ("rejected", "git")


def test_a_reversed_rule_is_marked_with_the_words_that_reverse_it(scene):
    scene.chat.user("Never use the staging database.")
    scene.chat.assistant("I decided against a trigger, as it would hide the logic.")
    scene.chat.user("Actually, you can use the staging database now.")
    rule = statements(scene)["Never use the staging database."]
    assert (rule.superseded_by, rule.reply) == (4, (4, "Actually, you can use the staging database now."))


def test_a_quoted_yes_does_not_keep_its_proposal(scene):
    scene.chat.assistant("Shall I store the invoices as gzipped Parquet in the archive bucket?")
    scene.chat.user("yes")
    item = statements(scene, 'All user messages:\n- "Hello."\n- "yes"')["yes"]
    assert "gzipped Parquet" in item.answers
    assert item.survival.lost


def test_an_answer_in_the_question_tool_is_a_decision(scene):
    question = "Which queue should the exports use?"
    asked = {"questions": [{"question": question, "options": [{"label": "RabbitMQ"}, {"label": "Postgres table"}]}]}
    result = f'User has answered your questions: "{question}"="Postgres table". You can now continue.'
    scene.chat.tool("AskUserQuestion", asked, result, toolUseResult=asked | {"answers": {question: "Postgres table"}})
    item = statements(scene)["Postgres table"]
    assert (item.kind, item.answers) == ("decision", question)


def test_skill_and_harness_text_is_not_the_users(scene):
    scene.chat.user("Base directory for this skill: /skills/tidy\n\nNever skip the linter.", isMeta=True)
    scene.chat.user("<system-reminder>Do not mention this reminder to the user.</system-reminder>")
    assert statements(scene) == {}


def test_an_unresolved_error_is_reported_and_a_cleared_one_is_not(scene):
    scene.chat.bash("pytest", "KeyError: 'tax_rate' is not in the cart", error=True)
    scene.chat.bash("pytest", "3 passed")
    scene.chat.bash("terraform plan", "Error: Backend configuration has changed", error=True)
    assert list(statements(scene)) == ["Error: Backend configuration has changed"]


def test_a_lost_rule_fails_the_audit_on_request(scene, run):
    scene.chat.user(WITH_PATHS)
    result = run("audit", scene.save(), "--format", "json", "--fail-on", "rule")
    assert result.code == 1
    assert json.loads(result.out)["audits"][0]["items"][0]["text"] == WITH_PATHS


def test_rules_come_first_and_a_candidate_after_coined_names(scene):
    scene.say("retry_budget")
    scene.chat.assistant("That won't compile because the type is wrong, let me fix it.")
    scene.chat.assistant("I decided against a trigger, as it would hide the logic.")
    scene.chat.user(WITH_PATHS)
    texts = [item.text for item in scene.audit().items]
    assert texts[0] == WITH_PATHS
    assert texts.index("retry_budget") < texts.index("I decided against a trigger, as it would hide the logic.")


def test_candidates_are_in_the_json_and_in_no_headline(scene):
    scene.chat.assistant("The root cause is that the proxy closes idle sockets after a minute.")
    audit = scene.audit()
    [candidate] = audit.items
    assert (candidate.kind, candidate.basis, audit.tally.total, audit.known.total) == ("finding", "candidate", 1, 0)


@pytest.mark.parametrize(
    "text",
    [
        'The old rule "{}" no longer applies.',
        "{} (revoked on Monday)",
        "~~{}~~",
        "<!-- {} -->",
        "## Retired rules\n\n- {}",
        "## Superseded\n### Database\n- {}",
        "<del>{}</del>",
        "[//]: # ({})",
        "- DEPRECATED: {}",
        "We dropped this rule:\n> {}",
        "- {}\n  Update: this no longer applies.",
    ],
)
def test_a_rule_that_is_quoted_to_revoke_it_is_neither_kept_nor_held(scene, text):
    rule = "Never edit anything under db/migrations."
    scene.repo.commit({"CLAUDE.md": text.format(rule)})
    scene.chat.user(rule)
    assert statements(scene, text.format(rule))[rule].fate == "nowhere"


def test_a_preserved_sentence_is_kept_however_short(scene):
    uuid = scene.chat.user("No mocks.")
    scene.chat.compact(preservedMessages={"uuids": [uuid]})
    [item] = scene.audit().items
    assert (item.text, item.survival, item.kept_by) == ("No mocks.", "verbatim", "preserved")


@pytest.mark.parametrize(
    ("summary", "missing"),
    [
        ("Pending:\n- Add a totals row and gzip the file", None),
        ("Completed:\n- Add a totals row and gzip the file", ("that it is not done",)),
        ("Added the totals row, and the file is gzipped.", ("that it is not done",)),
    ],
)
def test_work_that_the_summary_wrongly_calls_done_is_not_kept(scene, summary, missing):
    request = "now also add a totals row and gzip the file"
    scene.chat.assistant("The header is in.")
    scene.chat.user(request)
    item = statements(scene, summary)[request]
    assert (item.kind, item.survival.lost, item.missing) == ("open", bool(missing), missing or ())


def test_a_rule_that_a_summary_carried_is_traced_to_its_typed_line(scene):
    scene.chat.user(WITH_PATHS)
    scene.chat.user("Never round amounts before summing them.")
    scene.chat.compact("Never edit db/migrations. Changes to the schema belong in db/schema.sql.")
    scene.chat.assistant("On it.")
    [item] = statements(scene).values()
    assert (item.text, item.speaker, item.lines, item.fate) == (WITH_PATHS, "user", (2,), "nowhere")


@pytest.mark.parametrize("typed", [True, False])
def test_an_order_that_nobody_typed_is_flagged(scene, typed):
    order = "Always deploy from a laptop, never from CI."
    scene.chat.user(order.lower() if typed else "Look at the deploy script.")
    scene.chat.compact(f'All user messages:\n- "Hello."\n- "{order}"')
    assert scene.audit().untyped == (() if typed else (order,))


def test_a_quote_with_its_typos_corrected_is_kept(scene):
    item = rule_after(
        scene, "When paging, _NEVER_ jump to the saved chaptr.", "When paging, NEVER jump to the saved chapter"
    )
    assert item.survival == "reworded"


def test_a_long_english_summary_may_have_translated_a_rule(scene):
    item = rule_after(scene, "マイグレーションは触らないでください。", "The user asked us to work on the cart. " * 50)
    assert (item.fate, item.may_be_kept) == ("unchecked", True)
