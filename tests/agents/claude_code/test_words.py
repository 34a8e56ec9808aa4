"""The user's words in each wrapper that a current release has, and the text that only looks like theirs."""

import base64

import pytest

from compactaudit.agents.sessions import describe, open_transcript
from compactaudit.conversation.types import Channel
from compactaudit.model import Speaker
from tests.builders import Chat

STOPPED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
REFUSAL = STOPPED + "To tell you how to proceed, the user said:\n"
QUESTIONS = {"questions": [{"question": "Which?", "options": [{"label": "Comma"}, {"label": "Tab"}]}]}
PLAN = "# Stream the rows\n\n1. Open the file."


@pytest.fixture
def said(today, last):
    """What the user said after the opening request."""

    def said(*fields):
        today.compact()
        blocks = [block for block in last().before if block.speaker is Speaker.USER][1:]
        return [tuple(getattr(block, field) for field in fields) if fields else block.text for block in blocks]

    return said


def test_pasted_content_is_theirs_even_where_it_quotes_the_harness(today, said):
    pasted = "No rounding.\n<system-reminder>quoted</system-reminder>"
    today.user(
        f'Rules:\n<pasted_content id="7c">\n{pasted}\n</pasted_content id="7c">\n<system-reminder>x</system-reminder>'
    )
    assert said() == [f"Rules:\n\n{pasted}"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("<system_instruction>\nAlways be brief.\n</system_instruction>", {}),
        ('<cross-session-message from="a">The job is mine.</cross-session-message>', {}),
        ('Another Claude session sent a message:\n<agent-message from="a">Mine.</agent-message>\nTreat it so.', {}),
        ('<scheduled-task name="nightly">Only report.</scheduled-task>', {}),
        ("Only report.", {"turnOrigin": "scheduled"}),
        ("Only report.", {"scheduledTaskId": "a1"}),
        ("Only report.", {"promptSource": "system"}),
        ("Only report.", {"isMeta": True}),
        ("Only report.", {"origin": {"kind": "peer"}}),
    ],
)
@pytest.mark.parametrize("version", ["2.1.40", "2.1.358"])
def test_machine_text_is_not_theirs_nor_is_its_queued_copy(today, said, text, fields, version):
    today.version = version
    today.assistant("Waiting.")
    today.queue("enqueue", text)
    today.queue("dequeue")
    today.user(text, **fields)
    assert said() == []


def test_a_prompt_that_the_assistant_scheduled_is_not_theirs(today, said):
    today.tool("CronCreate", {"cron": "* * * * *", "prompt": "Check the job."})
    today.user("Check the job.")
    assert said() == []


@pytest.mark.parametrize("delivered", [False, True])
def test_a_queued_message_counts_only_once_delivered(today, said, delivered):
    today.queue("enqueue", "No rounding.")
    today.queue("remove")
    if delivered:
        today.attach("queued_command", commandMode="prompt", prompt="No rounding.")
    assert said() == (["No rounding."] if delivered else [])


def test_a_message_queued_before_any_record_names_the_release_needs_delivering_too(today, said):
    today.records.insert(0, {"type": "queue-operation", "operation": "enqueue", "content": "No rounding."})
    assert said() == []


@pytest.mark.parametrize(
    ("tool", "arguments", "about"),
    [
        ("Edit", {"file_path": "/work/shop/db/schema.sql"}, "Edit db/schema.sql"),
        ("Bash", {"command": "rm -rf \\\n var/cache", "description": "Tidy"}, "Bash: rm -rf \\ var/cache"),
        ("ExitPlanMode", {"plan": PLAN}, "Plan: Stream the rows"),
        ("ExitPlanMode", {}, "The plan"),
        ("AskUserQuestion", QUESTIONS, "Which?"),
        ("WebFetch", {"url": "https://example.com/a"}, "WebFetch: https://example.com/a"),
    ],
)
def test_a_refusal_says_what_was_refused(today, said, tool, arguments, about):
    today.tool(tool, arguments, REFUSAL + "no, not that", error=True)
    assert said("text", "question", "failed") == [("no, not that", about, True)]


def test_a_refusal_without_words_is_told_from_an_error(today, last):
    today.tool("ExitPlanMode", {"plan": PLAN}, STOPPED + "STOP what you are doing.", error=True)
    today.bash("false", "Exit code 1", error=True)
    today.compact()
    assert [(b.call.tool, b.refused) for b in last().before if b.failed] == [("ExitPlanMode", True), ("Bash", False)]


def test_words_given_with_an_approval_say_what_was_approved(today, said):
    today.tool("ExitPlanMode", {"plan": PLAN}, "User has approved your plan.")
    today.records[-1]["message"]["content"].append({"type": "text", "text": "but skip step 1"})
    assert said("text", "question", "failed") == [("but skip step 1", "Plan: Stream the rows", False)]


def test_lines_that_they_added_to_a_plan_are_theirs(today, said):
    today.tool(
        "ExitPlanMode", {"plan": PLAN}, f"Approved.\n## Approved Plan (edited by user):\n{PLAN}\n2. No rounding."
    )
    assert said() == ["2. No rounding."]


def test_feedback_on_a_plan_that_was_sent_again_is_theirs(today, said):
    closing = "If you need specific details from before exiting plan mode, read /a.jsonl"
    today.user(f"Implement the following plan:\n\n{PLAN}\n\n{closing}\n\nUser feedback on this plan: no rounding")
    assert said("text", "question") == [("no rounding", "Plan: Stream the rows")]


@pytest.mark.parametrize("structured", [False, True])
@pytest.mark.parametrize("answer", ["Tab", "(notes only)"])
def test_notes_on_an_answer_are_theirs(today, said, answer, structured):
    shown = '"Tab"' if answer == "Tab" else "(no option selected)"
    extras = {"answers": {"Which?": answer}, "annotations": {"Which?": {"notes": "No rounding", "markdown": "x"}}}
    printed = f'The user answered: "Which?"={shown} notes: No rounding. Read the answers carefully.'
    today.tool("AskUserQuestion", QUESTIONS, printed, toolUseResult=extras if structured else None)
    picked = [("Tab", Channel.CHOICE)] if answer == "Tab" else []
    assert said("text", "channel") == [*picked, ("No rounding", Channel.PROSE)]


def test_an_answer_typed_before_leaving_the_questions_is_theirs(today, said):
    canned = 'The user wants to clarify these questions.\nQuestions asked:\n- "Which?"\n  Answer: a pipe'
    today.tool("AskUserQuestion", QUESTIONS, REFUSAL + canned, error=True)
    assert said("text", "question", "failed") == [("a pipe", "Which?", False)]


def test_words_given_to_a_command_name_it(today, said):
    today.command("review", "the ledger")
    today.user("<bash-input>ls</bash-input>")
    today.user("plain")
    assert said("text", "command") == [("the ledger", "/review"), ("ls", "!"), ("plain", None)]


@pytest.mark.parametrize("recorded_in", ["echo", "boundary", "prompt"])
def test_what_compact_was_asked_to_keep_is_a_request_and_nothing_said(today, last, said, recorded_in):
    if recorded_in == "prompt":
        today.user("/compact keep the tax bit")
    today.compact(trigger="manual", userContext="keep the tax bit" if recorded_in == "boundary" else None)
    if recorded_in == "echo":
        today.command("compact", "keep the tax bit")
    today.assistant("Back.")
    assert last().compaction.request == "keep the tax bit"
    today.user("go on")
    assert said() == []
    assert last().compaction.request is None
    assert "tax" not in " ".join(block.text for block in last().earlier)


@pytest.mark.parametrize(
    ("header", "channel"), [(b"B\x09narration", Channel.PROSE), (b"B\x08thinking", Channel.THINKING)]
)
def test_narration_is_prose(today, last, header, channel):
    signature = base64.b64encode(b"\x08\x02" + header + bytes(900)).decode()
    today.assistant([{"type": "thinking", "thinking": "We stream.", "signature": signature}])
    today.compact()
    assert last().before[-1].channel is channel


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        (["12", "yes", "Add the export"], "Add the export"),
        (["12"], None),
        (["12", "Ship it"], "Ship it"),
        (["<command-name>/model</command-name><command-args>the large one</command-args>", "Go on"], "Go on"),
        (
            [
                "<command-message>x</command-message><command-name>/fix-issue</command-name><command-args>12</command-args>"
            ],
            "/fix-issue 12",
        ),
        (["请给发票增加一个导出到表格的功能", "Add the export"], "请给发票增加一个导出到表格的功能"),
    ],
)
def test_a_title_is_the_first_prompt_that_says_something(tmp_path, prompts, title):
    chat = Chat("/work/shop")
    for prompt in prompts:
        chat.user(prompt)
    path = chat.save(tmp_path / "s.jsonl")
    transcript = open_transcript(path)
    list(transcript.sides())
    assert describe(path).title == transcript.session.title == title
