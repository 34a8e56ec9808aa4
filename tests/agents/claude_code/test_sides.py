"""What a compaction of a current release kept, reloaded and left behind."""

import pytest

from compactaudit.agents.sessions import describe, open_transcript
from compactaudit.conversation.types import Channel
from compactaudit.model import BRIEF_HEADING, Speaker


def texts(blocks):
    return [block.text for block in blocks]


@pytest.mark.parametrize("n_attachments", [0, 9, 300])
@pytest.mark.parametrize("anchored", [False, True])
def test_attachments_between_a_boundary_and_its_summary_leave_one_compaction(
    today, last, tmp_path, n_attachments, anchored
):
    kept = {"preservedMessages": {"anchorUuid": "S", "uuids": [today.parent]}} if anchored else {}
    today.add(
        "system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=today.parent, compactMetadata=kept
    )
    for number in range(n_attachments):
        today.attach("file", filename=f"/work/shop/{number}.py", content={"file": {"content": "x" * 1000}})
    today.user("Exports.", isCompactSummary=True, uuid="S")
    sides = last()
    assert (sides.compaction.number, sides.summary, len(sides.attachments)) == (1, "Exports.", n_attachments)
    assert [each.key for each in describe(tmp_path / "s.jsonl").compactions] == [sides.compaction.key]


def test_a_summary_after_a_new_reply_is_another_compaction(today, last, tmp_path):
    today.add("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=today.parent)
    today.assistant("New words.")
    today.user("Exports.", isCompactSummary=True)
    assert last().compaction.number == len(describe(tmp_path / "s.jsonl").compactions) == 2


def test_the_frame_is_not_summary(today, last):
    today.compact(
        "<system-reminder>\n<tools-used-before-summary>Read</tools-used-before-summary>\n</system-reminder>\nExports.\n\n"
        "If you need specific details from before compaction, read the full transcript at: /a.jsonl\n"
        "Continue the conversation from where it left off.\n\nThe messages after this summary are kept verbatim."
    )
    assert last().summary == "Exports."


@pytest.mark.parametrize("lead", ["", "<analysis>\nIn <summary> I will be brief.\n</analysis>\n", "Here it is.\n"])
def test_only_the_summary_block_of_a_raw_reply_reaches_the_context(today, tmp_path, lead):
    transcript = open_transcript(today.save(tmp_path / "s.jsonl"))
    assert transcript.bare_summary(f"{lead}<summary>\nExports.\n</summary>\n") == "Exports."
    html = "We use <details><summary>More</summary></details> for help."
    assert transcript.bare_summary(html) == html


def test_earlier_words_are_those_of_live_branches_up_to_the_previous_compaction(today, tmp_path):
    fork = today.parent
    today.user("Rewound.")
    today.parent = fork
    today.bash("ls", "a.py")
    today.compact("First.")
    today.user("Two.")
    today.compact("Second.")
    today.user("Three.")
    transcript = open_transcript(today.save(tmp_path / "s.jsonl"))
    first, second = transcript.sides()
    opening = ["Add an export of invoices.", "On it."]
    assert [texts(sides.earlier) for sides in (first, second, transcript.live())] == [[], opening, [*opening, "Two."]]
    assert (len(second.earlier), second.earlier[-1].text, texts(second.earlier[1:])) == (2, "On it.", ["On it."])


def test_tokens_are_those_of_one_request_when_usage_sums_several(today, last):
    def reply(first, final):
        rounds = [("message", first), ("advisor_message", 7), ("message", final)]
        iterations = [{"type": kind, "input_tokens": 1, "cache_read_input_tokens": n - 1} for kind, n in rounds]
        today.assistant("Done.")
        today.records[-1]["message"]["usage"] = {"input_tokens": first + final, "iterations": iterations}

    reply(90_000, 91_000)
    today.compact(preTokens=None)
    reply(20_000, 21_000)
    assert (last().compaction.tokens_before, last().compaction.tokens_after) == (91_000, 20_000)


def instructions(chat, text):
    return chat.attach("instructions", files=[{"path": "/work/shop/CLAUDE.md", "content": text}])


def test_reloaded_is_the_copy_recorded_after_the_compaction(today, last):
    instructions(today, "Old.")
    today.compact()
    assert last().reloaded is None
    instructions(today, "New.")
    assert last().reloaded == ("New.",)


def test_instructions_that_a_reply_did_without_were_not_reloaded(today, last):
    instructions(today, "Old.")
    today.compact()
    today.assistant("Back.")
    assert last().reloaded == ()


def test_preserved_instructions_need_no_reloading(today, last):
    today.compact(preservedMessages={"uuids": [instructions(today, "Old.")]})
    assert last().reloaded == ("Old.",)


def test_a_nested_file_alone_does_not_say_what_else_was_reloaded(today, last):
    today.compact()
    today.attach("nested_memory", path="/work/shop/db/CLAUDE.md", content={"content": "Nested."})
    assert last().reloaded is None


def test_our_hooks_text_is_kept_once_and_never_said(today, last):
    ours = f"{BRIEF_HEADING}\nUser: never touch `ledger_job`."
    today.compact()
    today.attach("hook_additional_context", content=["Another hook.", ours])
    assert texts(last().attachments) == ["Another hook.", ours]
    today.assistant("Back.")
    today.compact()
    assert [(b.speaker, b.channel) for b in last().before if b.text == ours] == [(Speaker.HARNESS, Channel.HARNESS)]


def test_a_result_replaced_by_the_clearing_notice_is_counted_as_cleared(today, last):
    today.tool("Read", {"file_path": "/work/shop/a.py"}, "[Old tool result content cleared]")
    today.compact()
    assert last().size.cleared_results == 1
    assert "1 tool result(s) had already been cleared" in last().warnings[0]


def test_a_session_whose_only_loss_is_cleared_results_says_so(today, tmp_path, run):
    today.bash("ls", "a.py")
    cleared = {"compactedToolIds": [today.records[-1]["message"]["content"][0]["tool_use_id"]]}
    today.add("system", subtype="microcompact_boundary", microcompactMetadata=cleared)
    code, _, err = run("audit", today.save(tmp_path / "s.jsonl"))
    assert (code, "1 tool result(s) were cleared" in " ".join(err.split())) == (2, True)


@pytest.mark.parametrize(("first", "is_live"), [("assistant", True), ("user", False)])
def test_a_notice_written_late_does_not_make_its_turn_look_rewound(today, last, first, is_live):
    stale = today.bash("ls", "a.py")
    getattr(today, first)("Went on.")
    today.assistant("Finished.")
    today.add("system", subtype="api_error", parentUuid=stale)
    today.user("Next.")
    today.compact()
    assert ("Finished." in texts(last().before), last().warnings) == (is_live, ())


def test_a_brief_that_came_with_a_later_prompt_counts_as_restored(today, last):
    ours = f"{BRIEF_HEADING}\nUser: never touch `ledger_job`."
    today.compact()
    today.assistant("Back.")
    today.user("Go on.")
    today.attach("hook_additional_context", content=["Another hook.", ours])
    assert texts(last().attachments) == [ours]
