import json

import pytest

from compactaudit.agents import sessions
from compactaudit.audit.pipeline import audit_file
from compactaudit.conversation.types import Channel
from compactaudit.errors import TranscriptError
from compactaudit.model import Fate, Options
from tests.agents.reading import all_sides, exhausted, file_events, last_sides, live, said, typed
from tests.agents.writers import CODEX_FRAME, THREAD, Codex
from tests.builders import Repo

INSTRUCTIONS = "# AGENTS.md instructions for {}\n\n<INSTRUCTIONS>\nAlways run `check_all`.\n</INSTRUCTIONS>"
FORK = "019e9999-0000-7000-8000-000000000000"


@pytest.mark.parametrize("is_redacted", [False, True])
def test_nothing_is_lost_behind_an_encrypted_summary(home, tmp_path, is_redacted):
    repo = Repo(tmp_path / "shop")
    repo.commit({"a.py": "in_the_history = 1\n", "AGENTS.md": "Always run `check_all`.\n"})
    chat = Codex(repo.path)
    chat.user("Never round amounts before summing them.")
    chat.write("b.py", "only_on_disk = 1\n")
    chat.assistant("Use `in_the_history`, `check_all` or `only_on_disk`.")
    chat.user("Never email the export.")
    chat.compact(None, kept=[INSTRUCTIONS.format(repo.path), "Never email the export."])
    if is_redacted:
        chat.records[-1]["payload"]["replacement_history"].pop()
    [audit] = audit_file(chat.install(home), Options())
    fates = {item.text: item.fate for item in audit.items}
    assert fates["Never email the export."] is Fate.KEPT
    assert (fates["in_the_history"], fates["check_all"]) == (Fate.GIT, Fate.NOTES)
    assert fates["only_on_disk"] is fates["Never round amounts before summing them."] is Fate.UNCHECKED


def test_only_typed_words_are_the_users(home):
    chat = Codex("/shop")
    chat.add("response_item", **chat.message("developer", "Never leave the sandbox."))
    context = "<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"
    chat.add("response_item", **chat.message("user", INSTRUCTIONS.format("/shop"), context))
    marked = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": ["goals.reminder"]}}
    chat.add("response_item", **chat.message("user", "Keep to the goal."), **marked)
    chat.user("Go on.")
    chat.user("Go on.")
    chat.user("<div>Make this blue.</div>")
    chat.user("PLEASE IMPLEMENT THIS PLAN:\n# Never cache")
    chat.user("# Context from my IDE\n## Comment 1\nComment:\nToo wide.\n\n## My request for Codex:\nFix it.")
    chat.add("event_msg", type="user_message", message="Only an event.")
    expected = ["Go on.", "Go on.", "<div>Make this blue.</div>", "Too wide.", "Fix it.", "Only an event."]
    assert typed(live(chat.install(home)).before) == expected


def test_answers_and_refusals(home):
    chat = Codex("/shop")
    question = {"id": "db", "question": "Which store?", "options": [{"label": "SQLite", "description": "One file"}]}
    answers = {"answers": {"db": {"answers": ["SQLite", "user_note: Never Redis."]}}}
    chat.tool("request_user_input", {"questions": [question]}, json.dumps(answers))
    chat.tool("exec_command", {"cmd": "echo x > a.txt"}, "exec command rejected by user")
    path = chat.install(home)
    blocks = live(path).before
    assert [(block.channel, block.text) for block in blocks if block.question == "Which store?"] == [
        (Channel.CHOICE, "SQLite"),
        (Channel.PROSE, "Never Redis."),
    ]
    assert blocks[-1].refused
    assert not file_events(path)


def test_an_old_compaction_keeps_the_newest_user_messages(home):
    chat = Codex("/shop")
    for text in ("Too old.", "x" * 80_000, "Recent."):
        chat.user(text)
        chat.assistant("Yes.")
    chat.add("compacted", message=CODEX_FRAME + "Summary.")
    sides = last_sides(chat.install(home))
    assert (sides.summary, sides.summary_hidden, said(sides.preserved)) == ("Summary.", False, ["Recent."])


def test_a_shortened_message_is_kept_as_it_was_shortened(home):
    chat = Codex("/shop")
    chat.user("Use tabs. Never email the export.")
    chat.compact(None, kept=["Use tabs. […]"])
    assert said(last_sides(chat.install(home)).preserved) == ["Use tabs. […]"]


def test_rolled_back_turns_leave_the_context(home):
    chat = Codex("/shop")
    for text in ("Stays.", "Undone.", "Undone too."):
        chat.user(text)
        chat.assistant(f"Reply: {text}")
    chat.add("event_msg", type="thread_rolled_back", num_turns=2)
    assert said(live(chat.install(home)).before) == ["Stays.", "Reply: Stays."]


def test_commands_and_patches_show_files(home):
    chat = Codex("/shop")
    chat.shell("sed -n '1,9p' a.py", "seen", workdir="/shop/src")
    chat.patch("*** Add File: never.py\n+x", output="apply_patch verification failed")
    old_style = json.dumps({"output": "Success. Updated the following files:", "metadata": {"exit_code": 0}})
    patch = "*** Begin Patch\n*** Add File: old.py\n+old\n*** End Patch"
    chat.tool("shell", {"command": ["apply_patch", patch]}, old_style)
    chat.patch("*** Update File: old.py\n*** Move to: new.py\n@@\n-old\n+new")
    scripted = {"type": "FileChange", "status": "completed", "changes": {"/shop/s.py": {"type": "add", "content": "s"}}}
    chat.add("event_msg", type="item_completed", item=scripted)
    events = file_events(chat.install(home))
    assert events == {
        "src/a.py": [("GLIMPSE", "seen")],
        "old.py": [("WRITE", "old\n"), ("EDIT", "new"), ("DELETE", "")],
        "new.py": [("COPY", "")],
        "s.py": [("WRITE", "s")],
    }


def test_a_slow_commit_counts_once_it_ends(home):
    chat = Codex("/shop")
    chat.tool("exec_command", {"cmd": "git commit -m Slow"}, "Process running with session ID 7\nOutput:\nhooks\n")
    assert not exhausted(chat.install(home)).activity.commits
    chat.tool("write_stdin", {"session_id": 7}, "Process exited with code 0\nOutput:\n[main 1a2b3c4] Slow\n")
    assert [commit.hash for commit in exhausted(chat.install(home)).activity.commits] == ["1a2b3c4"]


def test_unfinished_steps_of_the_plan_are_tasks(home):
    chat = Codex("/shop")
    steps = [{"step": "Test", "status": "completed"}, {"step": "Ship", "status": "pending"}]
    chat.tool("update_plan", {"plan": steps}, "Plan updated")
    assert [task.text for task in live(chat.install(home)).tasks] == ["Ship"]


def test_a_fork_goes_on_from_its_part_of_another_file(home):
    parent = Codex("/shop")
    parent.user("Inherited.")
    fork = Codex("/shop", FORK, history_base={"thread_id": THREAD, "end_ordinal_exclusive": len(parent.records)})
    parent.user("Said after the fork.")
    fork.user("Own.")
    fork.compact("Summary.")
    parent_path, path = parent.install(home), fork.install(home, "11-00-00")
    assert [(block.line, block.text) for block in last_sides(path).before] == [(2, "Inherited."), (5, "Own.")]
    assert sessions.describe(path).line_unit == "record"
    parent_path.unlink()
    assert "a file that is missing" in exhausted(path).warnings[0]


def test_only_the_newest_file_of_each_main_thread_is_listed(home):
    Codex("/shop").install(home)
    rewound = Codex("/shop").install(home, "11-00-00", suffix=f"_{FORK}")
    helper = Codex("/shop", FORK, source={"subagent": "review"})
    helper.user("Never guess.")
    helper_path = helper.install(home)
    assert sessions.session_files() == [rewound]
    assert sessions.find_session(FORK[:8]) == helper_path
    assert typed(live(helper_path).before) == []


@pytest.mark.parametrize(
    ("kind", "payload"),
    [("session_meta", {"history_mode": "woven"}), ("compacted_v9", {}), ("response_item", {"type": "hologram"})],
)
def test_an_unknown_format_is_refused(home, kind, payload):
    chat = Codex("/shop")
    chat.add(kind, **payload)
    with pytest.raises(TranscriptError, match="a format that compactaudit does not know"):
        all_sides(chat.install(home))


def test_a_compressed_rollout_is_refused(tmp_path):
    (path := tmp_path / "rollout.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd\0\0")
    with pytest.raises(TranscriptError, match="zstd -d"):
        all_sides(path)
