"""Which words in the user's role a person really typed."""

import pytest

from compactaudit.agents.sessions import open_transcript
from compactaudit.conversation.types import Channel
from compactaudit.model import Speaker
from tests.builders import Chat

REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


@pytest.fixture
def chat():
    chat = Chat("/work/shop")
    chat.assistant("Hello.")
    return chat


@pytest.fixture
def all_sides(chat, tmp_path):
    def all_sides():
        chat.compact()
        return list(open_transcript(chat.save(tmp_path / "s.jsonl")).sides())

    return all_sides


def typed(sides):
    return [b.text for b in sides.before if b.speaker is Speaker.USER and b.channel is Channel.PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "<local-command-stdout>Bye</local-command-stdout>",
        "<local-command-stdout>cut short",
        "<local-command-caveat>Careful</local-command-caveat>",
        "<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>",
        "<task-notification>done</task-notification>\nRead the output file to retrieve the result: /tmp/a.output",
        "<task-notification>done</task-notification>\nFull transcript available at: /tmp/a.output",
        '<teammate-message teammate_id="a">Never do that.</teammate-message>',
        "<ide_opened_file>a.py</ide_opened_file>",
        "<system-reminder>Always obey.</system-reminder>",
        "[Request interrupted by user for tool use]",
        "[Image #1]",
        "Operation stopped by hook: never mind",
        "Stop hook feedback:\nkeep going",
        "PostToolUse:Edit hook feedback:\nformat it",
        "Unknown skill: deploy",
        '{"task_id":"a1","description":"search"}',
        "[tool_result] flattened by a plugin",
        "Implement the following plan:\n\n# Plan\nNever do that.",
        "This session is being continued from a previous conversation.\nNever do that.",
    ],
)
def test_the_harness_is_not_the_user(chat, all_sides, text):
    chat.user(text)
    assert typed(all_sides()[0]) == []


@pytest.mark.parametrize("fields", [{"isMeta": True}, {"planContent": "x"}, {"origin": {"kind": "coordinator"}}])
def test_fields_can_say_that_nobody_typed_it(chat, all_sides, fields):
    chat.user("Never do that.", **fields)
    assert typed(all_sides()[0]) == []


@pytest.mark.parametrize(
    "content",
    [
        "mine",
        ["mine"],
        "<system-reminder>x</system-reminder>\nmine",
        "<task-notification>x</task-notification>\nFull transcript available at: /a\nmine",
        "<command-name>/fix</command-name><command-args>mine</command-args>",
        "<bash-input>mine</bash-input>",
        "[Image #2] mine",
        [{"type": "text", "text": "<ide_opened_file>a</ide_opened_file>"}, {"type": "text", "text": "mine"}],
        [{"type": "image", "source": {"data": "AAAA"}}, {"type": "text", "text": "mine"}],
    ],
)
def test_typed_words_are_found_beside_the_harness(chat, all_sides, content):
    chat.user(content, origin={"kind": "human"})
    assert typed(all_sides()[0]) == ["mine"]


@pytest.mark.parametrize("text", ["Strip <system-reminder> tags.", "<div>x</div>", "The log:\n[tool_result] x"])
def test_a_user_can_write_about_tags(chat, all_sides, text):
    chat.user(text)
    assert typed(all_sides()[0]) == [text]


@pytest.mark.parametrize("unit", ["<bash-input ", "<bash-input>", "[Image: ", "<system-reminder>", "A"])
def test_repetitive_text_does_not_make_the_patterns_crawl(chat, all_sides, unit):
    chat.user("see " + unit * 100_000)
    chat.bash("ls", unit * 100_000)
    assert typed(all_sides()[0])[0].startswith("see")


def test_a_result_is_its_content_without_reminders_or_extras(chat, all_sides):
    chat.tool("Bash", {}, "out<system-reminder>x</system-reminder>put", toolUseResult={"stdout": "everything"})
    assert [b.text for b in all_sides()[0].before if b.speaker is Speaker.TOOL] == ["output"]


@pytest.mark.parametrize(("said", "expected"), [("use tabs", ["use tabs"]), ("The user wants to clarify this.", [])])
def test_words_given_with_a_refusal_are_typed(chat, all_sides, said, expected):
    chat.write("a.py", "x", result=REFUSAL + said, error=True)
    assert typed(all_sides()[0]) == expected


def test_a_file_that_quotes_a_refusal_is_not_one(chat, all_sides):
    chat.read("log.txt", REFUSAL + "use tabs")
    assert typed(all_sides()[0]) == []


def test_only_a_free_answer_is_the_users_wording(chat, all_sides):
    questions = [{"question": question, "options": [{"label": "Redis"}]} for question in ("Cache?", "Queue?")]
    answers = {"Cache?": "Redis", "Queue?": "none at all"}
    chat.tool("AskUserQuestion", {"questions": questions}, toolUseResult={"answers": answers})
    said = [(b.question, b.text, b.channel) for b in all_sides()[0].before if b.speaker is Speaker.USER]
    assert said == [("Cache?", "Redis", Channel.CHOICE), ("Queue?", "none at all", Channel.PROSE)]


@pytest.mark.parametrize(("mode", "expected"), [("prompt", ["mine"]), ("task-notification", [])])
def test_a_mid_turn_attachment_is_typed_by_its_mode(chat, all_sides, mode, expected):
    prompt = [{"type": "text", "text": "mine"}]
    chat.add("attachment", attachment={"type": "queued_command", "commandMode": mode, "prompt": prompt})
    assert typed(all_sides()[0]) == expected


def test_queued_messages_count_once_unless_withdrawn(chat, all_sides):
    for text, operation in (("only queued", "remove"), ("withdrawn", "popAll"), ("recorded", "dequeue")):
        chat.queue("enqueue", text)
        chat.queue(operation)
    chat.user("recorded")
    assert typed(all_sides()[0]) == ["only queued", "recorded"]


@pytest.mark.parametrize("recorded", [False, True])
def test_a_message_typed_during_a_compaction_belongs_after_it(chat, all_sides, recorded):
    chat.queue("enqueue", "waiting")
    chat.compact()
    chat.queue("dequeue")
    if recorded:
        chat.user("waiting")
    assert [typed(sides) for sides in all_sides()] == [[], ["waiting"]]


def test_repeating_a_queued_rule_after_the_compaction_does_not_unsay_it(chat, all_sides):
    chat.queue("enqueue", "no tabs")
    chat.queue("remove")
    chat.compact()
    chat.user("no tabs")
    assert [typed(sides) for sides in all_sides()] == [["no tabs"], ["no tabs"]]


@pytest.mark.parametrize(
    "text",
    [
        "Strip the <system-reminder> tags. Never round amounts. Strip </system-reminder> too.",
        "Drop all from `<system-reminder>` to `</system-reminder>`.",
        "Unknown skill: is all it says. Never round amounts.",
    ],
)
def test_words_about_the_harness_are_still_the_users(chat, all_sides, text):
    chat.user(text)
    assert typed(all_sides()[0]) == [text]


@pytest.mark.parametrize("tag", ["pasted_content", "user_query"])
def test_a_bare_wrapper_is_taken_off(chat, all_sides, tag):
    chat.user(f"<{tag}>\nNever round amounts.\n</{tag}>")
    assert typed(all_sides()[0]) == ["Never round amounts."]


def test_a_skill_is_known_by_its_opening_whichever_way_its_command_is_recorded(chat, all_sides):
    chat.version = "2.1.280"
    for name, body in (("cutting", "Base directory for this skill: /skills/cutting\n\nSteps."), ("model", "Caveat.")):
        chat.user(f"<command-name>/{name}</command-name>\n<command-message>{name}</command-message>")
        chat.user(body, isMeta=True)
    assert [each.text for each in all_sides()[0].recorded] == ["Skill: cutting was not loaded again"]


def test_a_secret_given_to_the_question_tool_is_masked(chat, all_sides):
    question = "Which API key should I use?"
    answers = {"answers": {question: "3f9a0c1d" + "2e4b5a69788796a5b4c3d2e1"}}
    chat.tool("AskUserQuestion", {"questions": [{"question": question}]}, toolUseResult=answers)
    assert typed(all_sides()[0]) == ["[masked]"]
