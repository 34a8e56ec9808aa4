"""What the model had on each side of a compaction, for each shape that Claude Code writes."""

import pytest

from compactaudit.agents.sessions import describe, open_transcript
from compactaudit.conversation.types import Channel
from compactaudit.model import Speaker
from tests.builders import Chat


@pytest.fixture
def chat():
    return Chat("/work/shop")


@pytest.fixture
def read(chat, tmp_path):
    def read(which="all"):
        path = chat.save(tmp_path / "s.jsonl")
        transcript = open_transcript(path)
        all_sides = list(transcript.sides(which))
        keys = [each.key for each in transcript.session.compactions]
        assert [each.key for each in describe(path).compactions] == keys
        return all_sides

    return read


def texts(blocks):
    return [block.text for block in blocks if block.channel not in (Channel.CALL, Channel.HARNESS)]


def call(name):
    return [{"type": "tool_use", "id": name, "name": "Bash", "input": {"command": "ls"}}]


def result(name):
    return [{"type": "tool_result", "tool_use_id": name, "content": f"out {name}"}]


def boundary(chat, **fields):
    fields = {"parentUuid": None, "logicalParentUuid": chat.parent} | fields
    return chat.add("system", subtype="compact_boundary", **fields)


def test_a_boundary_and_its_summary_are_one_compaction(chat, read):
    chat.user("one")
    chat.assistant("two")
    chat.compact("Summary: short", postTokens=9)
    chat.user("three")
    chat.assistant("four")
    chat.records[-1]["message"]["usage"] = {"input_tokens": 5, "cache_read_input_tokens": 30}
    (sides,) = read()
    assert (texts(sides.before), sides.summary) == (["one", "two"], "Summary: short")
    assert texts(sides.following) == ["three", "four"]
    compaction = sides.compaction
    assert (compaction.number, compaction.line, compaction.trigger) == (1, 3, "auto")
    assert (compaction.tokens_before, compaction.tokens_after) == (150_000, 35)
    assert sides.size[:3] == (2, 6, 14)
    assert sides.warnings == ()


def test_a_summary_alone_is_a_compaction_and_a_title_is_not(chat, read):
    chat.records.append({"type": "summary", "summary": "A title", "leafUuid": "x"})
    chat.user('We grep for "subtype":"compact_boundary" and "isCompactSummary":true.')
    chat.user([{"type": "text", "text": "gist"}], isCompactSummary=True, parentUuid=None)
    (sides,) = read()
    assert (len(sides.before), sides.summary, sides.compaction.trigger) == (1, "gist", None)


def test_the_frame_of_a_summary_is_cut_and_its_analysis_is_not(chat, read):
    chat.user("one")
    body = "Analysis:\nthought\n\nSummary:\nThe user wrote <analysis> and more."
    chat.compact(
        f"{body}\n\nIf you need specific details from before compaction, read: /x/s.jsonl\n"
        "Please continue the conversation from where we left it off."
    )
    assert read()[0].summary == body


def test_each_compaction_starts_from_the_last_ones_after(chat, read):
    chat.user("one")
    chat.compact("first")
    chat.add("attachment", attachment={"type": "hook_additional_context", "content": ["hooked"]})
    chat.user("two")
    chat.compact("second")
    second = read()[1]
    assert [(block.speaker, block.text) for block in second.before] == [
        (Speaker.SUMMARY, "first"),
        (Speaker.TOOL, "hooked"),
        (Speaker.USER, "two"),
    ]
    assert read("last") == read(2) == [second]


@pytest.mark.parametrize("field", ["preservedMessages", "preservedSegment"])
def test_preserved_records_survive_and_join_the_next_before(chat, read, field):
    chat.user("old")
    head, tail = chat.user("kept 1"), chat.assistant("kept 2")
    chat.compact("first", **{field: {"uuids": [head, tail], "headUuid": head, "tailUuid": tail}})
    chat.user("new")
    chat.compact("second")
    first, second = read()
    assert texts(first.before) == ["old", "kept 1", "kept 2"]
    assert texts(first.preserved) == ["kept 1", "kept 2"]
    assert texts(second.before) == ["first", "kept 1", "kept 2", "new"]


def test_the_list_of_preserved_records_outranks_the_segment(chat, read):
    head, tail = chat.user("one"), chat.assistant("two")
    chat.compact(preservedMessages={"uuids": [tail]}, preservedSegment={"headUuid": head, "tailUuid": tail})
    assert texts(read()[0].preserved) == ["two"]


def test_summarize_from_here_drops_the_later_messages_and_keeps_the_earlier_summary(chat, read):
    chat.user("ancient")
    kept = [chat.compact("first"), chat.user("early")]
    chat.user("late")
    metadata = {"preservedMessages": {"anchorUuid": "B", "uuids": kept}}
    boundary(chat, uuid="B", logicalParentUuid=kept[-1], compactMetadata=metadata)
    chat.user("gist", isCompactSummary=True, parentUuid=kept[-1], summarizeMetadata={"direction": "from"})
    sides = read()[1]
    assert (texts(sides.before), texts(sides.preserved)) == (["first", "early", "late"], ["first", "early"])


def test_summarize_up_to_here_keeps_the_later_messages(chat, read):
    early, late = chat.user("early"), chat.user("late")
    metadata = {"preservedMessages": {"anchorUuid": "S", "uuids": [late]}}
    boundary(chat, logicalParentUuid=early, compactMetadata=metadata)
    chat.user("gist", uuid="S", isCompactSummary=True, summarizeMetadata={"direction": "up_to"})
    (sides,) = read()
    assert (texts(sides.before), texts(sides.preserved)) == (["early", "late"], ["late"])


@pytest.mark.parametrize(
    ("attachment", "expected"),
    [
        ({"type": "file", "filename": "/a.py", "content": {"file": {"content": "body"}}}, ["/a.py\nbody"]),
        ({"type": "compact_file_reference", "filename": "/big.py"}, ["/big.py"]),
        ({"type": "invoked_skills", "skills": [{"content": "skill"}]}, ["skill"]),
        ({"type": "hook_success", "content": "", "stdout": "raw"}, []),
        ({"type": "task_reminder", "content": [{"subject": "ship"}]}, ["ship"]),
        ({"type": "task_status", "description": "running"}, ["running"]),
        ({"type": "plan_file_reference", "planFilePath": "/p.md", "planContent": "plan"}, ["/p.md\nplan"]),
        ({"type": "nested_memory", "path": "/x/CLAUDE.md", "content": {"content": "notes"}}, []),
        ({"type": "instructions", "files": [{"path": "/CLAUDE.md", "content": "notes"}]}, []),
        ({"type": "file", "filename": "/CLAUDE.md", "content": {"file": {"content": "notes"}}}, []),
        ({"type": "queued_command", "commandMode": "prompt", "prompt": "typed later"}, []),
        ({"type": "from_the_future", "content": 3}, []),
    ],
)
def test_attachments_up_to_the_next_reply_survive(chat, read, attachment, expected):
    chat.user("one")
    chat.compact()
    chat.user("<command-name>/compact</command-name>")
    chat.add("attachment", attachment=attachment)
    chat.assistant("reply")
    chat.add("attachment", attachment={"type": "compact_file_reference", "filename": "/too-late.py"})
    assert texts(read()[0].attachments) == expected


def test_microcompacted_results_had_already_left(chat, read):
    for name in "ab":
        chat.assistant(call(name))
        chat.user(result(name))
    chat.add("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": ["a"]})
    chat.compact()
    (sides,) = read()
    assert (texts(sides.before), sides.size.cleared_results) == (["out b"], 1)


@pytest.mark.parametrize("fork_at_start", [False, True])
def test_a_rewound_branch_is_left_out(chat, read, fork_at_start):
    chat.user("one")
    fork = chat.assistant("two")
    chat.user("abandoned")
    chat.assistant("abandoned too")
    chat.user("again", parentUuid=None if fork_at_start else fork)
    chat.compact()
    assert texts(read()[0].before) == (["again"] if fork_at_start else ["one", "two", "again"])


def test_parallel_calls_are_restored(chat, read):
    chat.user("go")
    first, second = chat.assistant(call("a"), "m"), chat.assistant(call("b"), "m")
    chat.user(result("b"), parentUuid=second)
    chat.user(result("a"), parentUuid=first)
    chat.assistant("done")
    chat.compact()
    assert texts(read()[0].before) == ["go", "out b", "out a", "done"]


@pytest.mark.parametrize("pointer", ["gone", None, "later"])
def test_a_bad_logical_parent_falls_back_to_the_last_message_and_not_to_progress(chat, read, pointer):
    first = chat.user("one")
    chat.add("progress")
    chat.assistant("two")
    chat.add("progress", parentUuid=first)
    boundary(chat, logicalParentUuid=pointer)
    chat.user("gist", isCompactSummary=True)
    chat.user("three", uuid="later")
    assert texts(read()[0].before) == ["one", "two"]


@pytest.mark.parametrize("parent", ["gone", "self", "next"])
def test_a_broken_link_is_bridged_and_reported(chat, read, parent):
    chat.user("one")
    chat.assistant("two", uuid="self", parentUuid=parent)
    chat.user("three", uuid="next")
    chat.compact()
    (sides,) = read()
    assert texts(sides.before) == ["one", "two", "three"]
    assert "approximate" in sides.warnings[0]


def test_history_appended_again_is_not_read_twice(chat, read):
    old = chat.user("old")
    chat.compact("first")
    chat.user("middle")
    chat.records += chat.records[:3]
    chat.user("new", parentUuid=old)
    chat.compact("second")
    assert [texts(sides.before) for sides in read()] == [["old"], ["first", "middle", "new"]]


def test_an_export_without_links_is_read_in_line_order(chat, read):
    chat.user("one")
    chat.assistant("two")
    chat.compact()
    for record in chat.records:
        for key in ("uuid", "parentUuid", "logicalParentUuid"):
            record.pop(key, None)
    (sides,) = read()
    assert (texts(sides.before), sides.warnings) == (["one", "two"], ())


def test_a_file_that_starts_at_a_summary_has_an_unknown_before(chat, read):
    chat.compact()
    (sides,) = read()
    assert sides.size is None
    assert "unknown" in sides.warnings[0]


@pytest.mark.parametrize("opens_with_a_sidechain", [False, True])
def test_sidechains_stay_out_of_the_main_context(chat, read, opens_with_a_sidechain):
    if opens_with_a_sidechain:
        chat.user("Warmup", isSidechain=True)
    main = chat.user("main", parentUuid=None)
    chat.assistant("side", isSidechain=True)
    chat.user("side summary", isSidechain=True, isCompactSummary=True)
    chat.parent = main
    chat.compact()
    assert [texts(sides.before) for sides in read()] == [["main"]]


def test_a_subagent_file_is_a_conversation_in_which_no_person_speaks(chat, read):
    chat.user("task")
    chat.assistant("work")
    chat.compact()
    for record in chat.records:
        record["isSidechain"] = True
    assert [block.speaker for block in read()[0].before] == [Speaker.TOOL, Speaker.ASSISTANT]


def test_keep_or_drop_keeps_only_what_it_writes_again(chat, read):
    chat.user("please list the files")
    chat.assistant("dropped", "m1")
    old_call = chat.assistant(call("a"), "m2")
    chat.user(result("a"))
    boundary(chat)
    chat.user("A plugin's header")
    chat.user("please list the files")
    chat.assistant(call("a"), "m2")
    chat.user(result("a"), parentUuid=old_call)
    chat.user("new prompt")
    chat.assistant("new reply")
    chat.compact()
    first, second = read()
    assert (first.summary, first.after_known) == ("", True)
    assert texts(first.preserved) == ["please list the files", "out a"]
    assert texts(second.before) == ["please list the files", "out a", "new prompt", "new reply"]
    assert read("last") == [second]


def test_a_boundary_whose_summary_is_missing_has_an_unknown_after(chat, read):
    chat.user("continue")
    chat.user("<command-name>/compact</command-name>")
    boundary(chat)
    chat.user("<command-name>/compact</command-name>")
    chat.user("continue")
    chat.assistant("fresh")
    assert not read()[0].after_known


def test_the_key_outlives_a_fork_that_renumbers_records(chat, read):
    chat.user("one")
    chat.compact()
    key = read()[0].compaction.key
    for record in chat.records:
        record.update({name: f"f{record[name]}" for name in ("uuid", "parentUuid") if record[name]})
    assert read()[0].compaction.key == key


def test_unfinished_tasks_are_those_open_at_the_compaction(chat, read):
    todos = [{"content": "done", "status": "completed"}, {"content": "open", "status": "pending"}]
    chat.tool("TodoWrite", {"todos": todos})
    chat.tool("TaskCreate", {"subject": "closed"}, "Task #1 created")
    chat.tool("TaskUpdate", {"taskId": "1", "status": "completed"})
    chat.compact()
    chat.tool("TodoWrite", {"todos": []})
    assert [task.text for task in read()[0].tasks] == ["open"]


def test_pruning_in_place_is_warned_of(chat, tmp_path):
    chat.bash("ls", "[trimmed by cozempic]")
    transcript = open_transcript(chat.save(tmp_path / "s.jsonl"))
    assert not list(transcript.sides())
    assert "s.<time>.jsonl.bak" in transcript.warnings[0]
