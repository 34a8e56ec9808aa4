"""Images, skills, background jobs and worktrees that a compaction leaves behind."""

import pytest

from compactaudit.agents.sessions import open_transcript
from tests.builders import Chat, Repo

IMAGE = {"type": "image", "source": {"data": "AAAA"}}
LAUNCHED = "Async agent launched successfully.\nagentId: a41c9e7 (internal)"
ENDED = "<task-notification>\n<task-id>a41c9e7</task-id>\n<status>completed</status>\n</task-notification>"


@pytest.fixture
def recorded(last):
    return lambda: [each.text for each in last().recorded]


def test_images_and_documents_that_the_user_sent(today, recorded):
    today.user([{"type": "text", "text": "match these"}, IMAGE, IMAGE, {"type": "document"}])
    today.attach("queued_command", commandMode="prompt", prompt=[IMAGE])
    today.tool("Read", {"file_path": "/work/shop/a.png"}, [IMAGE])
    today.compact(preservedMessages={"uuids": [today.user([IMAGE])]})
    assert recorded() == [
        "Image: the user sent 2 on line 3 with “match these”",
        "Document: the user sent it on line 3 with “match these”",
        "Image: the user sent it on line 4",
    ]


def load_skills(chat):
    chat.tool("Skill", {"skill": "kit:cutting"}, "Launching skill: kit:cutting")
    chat.user("Base directory for this skill: /a\n\nSteps.", isMeta=True)
    chat.user("<command-message>tidy</command-message>\n<command-name>/tidy</command-name>")
    chat.user("Steps.", isMeta=True)
    chat.tool("Skill", {"skill": "apart"}, 'Skill "apart" completed (forked execution).')
    chat.compact()


@pytest.mark.parametrize(
    ("back", "lost"),
    [
        ({"cutting": "Steps.", "tidy": "Steps."}, []),
        ({"tidy": "Steps."}, ["Skill: kit:cutting was not loaded again"]),
        ({"cutting": "Steps."}, ["Skill: tidy was not loaded again"]),
        (
            {"cutting": "Steps.", "tidy": "St[... read it if you need the full text]"},
            ["Skill: only the start of tidy was loaded again"],
        ),
    ],
)
def test_a_skill_is_lost_unless_attached_again(today, recorded, back, lost):
    load_skills(today)
    today.attach("invoked_skills", skills=[{"name": name, "content": text} for name, text in back.items()])
    assert recorded() == lost


def test_a_skill_that_came_back_once_can_be_lost_the_next_time(today, recorded):
    load_skills(today)
    today.attach("invoked_skills", skills=[{"name": "tidy", "content": "Steps."}])
    today.assistant("Back.")
    today.compact()
    assert recorded() == ["Skill: tidy was not loaded again"]


def test_a_release_that_records_no_attachments_shows_no_loss_of_what_it_attaches(today, recorded):
    today.version = "2.1.40"
    today.tool("Task", {"description": "Backfill"}, LAUNCHED)
    load_skills(today)
    assert recorded() == []


@pytest.mark.parametrize(
    ("tool", "output", "text"),
    [
        ("Agent", LAUNCHED, "Running agent: Backfill tax (a41c9e7)"),
        ("Agent", "Spawned successfully.\nagent_id: ada@team\nname: ada", "Running agent: Backfill tax (ada)"),
        ("Bash", "Command running in background with ID: b9e. Output is", "Running command: Backfill tax (b9e)"),
        ("Bash", "Command timed out and was moved to the background (ID: b9e).", "Running command: Backfill tax (b9e)"),
        ("Monitor", "Monitor started (task b9e, timeout 9ms).", "Running command: Backfill tax (b9e)"),
    ],
)
def test_a_job_in_the_background_is_open_work(today, recorded, tool, output, text):
    today.tool(tool, {"description": "Backfill tax"}, output)
    today.compact()
    assert recorded() == [text]


@pytest.mark.parametrize(
    "end",
    [
        lambda chat: chat.user(ENDED),
        lambda chat: chat.queue("enqueue", ENDED),
        lambda chat: chat.attach("queued_command", commandMode="task-notification", prompt=ENDED),
        lambda chat: chat.attach("task_status", taskId="a41c9e7", status="completed"),
        lambda chat: chat.tool("TaskStop", {"task_id": "a41c9e7"}),
        lambda chat: chat.tool("TaskOutput", {"task_id": "a41c9e7"}, "<status>failed</status>"),
    ],
)
def test_a_job_that_ended_is_no_loss(today, recorded, end):
    today.tool("Agent", {"description": "Backfill tax"}, LAUNCHED)
    end(today)
    today.compact()
    assert recorded() == []


@pytest.mark.parametrize(("summary", "n_again"), [("a41c9e7 is at work.", 1), ("Nothing.", 0)])
def test_a_job_is_at_stake_again_only_if_the_last_compaction_kept_it(today, recorded, summary, n_again):
    today.tool("Agent", {"description": "Backfill tax"}, LAUNCHED)
    today.compact(summary)
    today.assistant("Back.")
    today.compact()
    assert len(recorded()) == n_again


def edit_in(chat, folder):
    chat.tool("Edit", {"file_path": f"{folder}/billing/export.py", "old_string": "a", "new_string": "b"})


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("git worktree add -b vat ../shop-tax main", "/work/shop-tax"),
        ("cd /work/shop && git -C . worktree add /elsewhere/tax", "/elsewhere/tax"),
        ("ls", "/work/shop/.worktrees/3"),
    ],
)
def test_the_worktree_that_was_last_changed_is_named(today, recorded, command, folder):
    today.bash(command)
    edit_in(today, folder)
    edit_in(today, "/home/me/notes")
    today.compact()
    assert recorded() == [f"Worktree: the work is in {folder}"]


@pytest.mark.parametrize(
    "leave", [lambda chat: chat.bash("git worktree remove ../shop-tax"), lambda chat: edit_in(chat, chat.cwd)]
)
def test_a_worktree_that_was_left_is_no_loss(today, recorded, leave):
    today.bash("git worktree add ../shop-tax")
    edit_in(today, "/work/shop-tax")
    leave(today)
    today.compact()
    assert recorded() == []


def test_an_entered_worktree_is_kept_by_the_environment_attachment(today, last):
    today.tool("EnterWorktree", {"name": "vat"}, "Created worktree at “/trees/vat” on branch “vat”.")
    today.cwd = "/trees/vat"
    today.compact()
    today.attach("environment", snapshot={"workingDirectory": "/trees/vat", "isWorktree": True})
    (worktree,), (attachment,) = last().recorded, last().attachments
    assert attachment.text in worktree.marks


@pytest.mark.parametrize(("launched", "n_losses"), [("shop", 1), ("tax", 0)])
def test_a_worktree_made_earlier_is_known_from_the_disk(tmp_path, launched, n_losses):
    repo = Repo(tmp_path / "shop")
    repo.commit({"a.py": "a"})
    repo.git("worktree", "add", tmp_path / "tax")
    chat = Chat(tmp_path / launched)
    edit_in(chat, tmp_path / "tax")
    chat.compact()
    (sides,) = open_transcript(chat.save(tmp_path / "s.jsonl")).sides()
    assert len(sides.recorded) == n_losses
