"""Which notes are looked in, and what they held at the time of a compaction."""

import os

import pytest

from compactaudit.agents.claude_code.locate import encoded
from tests.builders import AFTER, BEFORE, Repo

TEXT = "Cap it with retry_budget.\n"


@pytest.fixture
def notes(scene):
    folder = scene.folder / "notes"
    folder.mkdir()
    return {"notes": (folder,)}


@pytest.mark.parametrize(
    "path",
    [
        "shop/CLAUDE.md",
        "shop/CLAUDE.local.md",
        "shop/.claude/CLAUDE.md",
        "shop/AGENTS.md",
        "shop/.claude/rules/deep/retry.md",
        "shop/DECISIONS.md",
        "shop/docs/adr/0001.md",
        "shop/docs/decisions/retry.md",
        "CLAUDE.md",
        "home/.claude/CLAUDE.md",
        "home/.claude/rules/retry.md",
        "home/.claude/projects/{project}/memory/retry.md",
        "home/.agents/notes/retry.md",
    ],
)
def test_the_usual_places_are_found_without_asking(scene, path):
    scene.note(path.format(project=encoded(scene.repo.path)), TEXT)
    item = scene.item("retry_budget")
    assert (item.fate, item.evidence[0].excerpt) == ("notes", TEXT.strip())
    assert item.evidence[0].path.endswith(path.rpartition("/")[2])


def test_the_sessions_plan_is_a_note(scene, home):
    scene.chat.tool("Write", {"file_path": str(home / ".claude/plans/calm-otter.md"), "content": TEXT})
    assert scene.fate("retry_budget") == "notes"


def test_another_projects_memory_is_not_looked_in(scene):
    scene.note("home/.claude/projects/-work-other/memory/MEMORY.md", TEXT)
    assert scene.fate("retry_budget") == "nowhere"


@pytest.mark.parametrize("path", ["CLAUDE.md", "web/CLAUDE.md", "docs/adr/1.md", "wiki/a.md"])
@pytest.mark.parametrize(("when", "fate"), [(BEFORE, "notes"), (AFTER, "nowhere")])
def test_notes_inside_the_repository_are_notes_as_of_their_commit(scene, path, when, fate):
    scene.repo.commit({path: TEXT, "wiki/index.md": ""}, when=when)
    item = scene.item("retry_budget", notes=(scene.repo.path / "wiki",))
    assert (item.fate, bool(item.later)) == (fate, fate == "nowhere")


def test_notes_in_their_own_repository_are_read_as_they_were(scene, notes):
    repo = Repo(scene.folder / "notes")
    repo.commit({"a.md": "removed_earlier"}, when=BEFORE.replace(day=1))
    repo.commit({"a.md": "removed_later"})
    repo.commit({"a.md": "added_later"}, "Add message_later", when=AFTER)
    scene.say("removed_later", "added_later", "message_later")
    assert scene.fates(**notes) == {"removed_later": "notes", "added_later": "nowhere", "message_later": "nowhere"}


@pytest.mark.parametrize(
    ("front", "changed", "fates"),
    [
        ("", BEFORE, {"notes"}),
        ("", AFTER, {"unchecked"}),
        ("date: 2026-02-01", AFTER, {"unchecked"}),
        ("created: 2026-02-01T10:00:00Z", AFTER, {"unchecked"}),
        ("created: 2026-02-01\nupdated: 2026-02-02", AFTER, {"unchecked"}),
        ("updated: 2026-03-04", AFTER, {"unchecked"}),
        ("date: 2026-03-04", BEFORE, {"unchecked"}),
        ("date: 2026-03-04", AFTER, {"nowhere"}),
        ("date: 2026-03-02", AFTER, {"unchecked"}),
        ("created: 2026-02-01\nupdated: 2026-03-04", AFTER, {"unchecked"}),
        ("date: [not: a date", BEFORE, {"notes"}),
        ("date: 2026-99-99", BEFORE, {"notes"}),
    ],
)
def test_an_unversioned_note_that_changed_since_is_never_held_on_its_frontmatters_word(
    scene, notes, front, changed, fates
):
    scene.note("notes/a.md", f"---\n{front}\n---\n{TEXT}" if front else TEXT, changed)
    item = scene.item("retry_budget", **notes)
    assert item.fate in fates
    assert bool(item.reason) == (item.fate == "unchecked")


def test_the_transcript_dates_a_note_better_than_its_times(scene, notes):
    file = str(scene.note("notes/a.md", "written_before written_after", AFTER))
    scene.chat.tool("Write", {"file_path": file, "content": "written_before since_removed"})
    scene.say("written_before", "written_after", "since_removed")
    scene.chat.compact()
    scene.chat.tool("Edit", {"file_path": file, "old_string": "since_removed", "new_string": "written_after"})
    fates = scene.fates(**notes)
    assert [fates[name] for name in ("written_before", "since_removed", "written_after")] == [
        "notes",
        "notes",
        "nowhere",
    ]


@pytest.mark.parametrize(
    ("name", "text", "fate"),
    [
        ("commit_sha", "Store the commit SHA.", "notes"),
        ("commit_sha", "Store commitSha.", "notes"),
        ("from_agent", "A message from agent one.", "nowhere"),
        ("committed_lines", "total_committed_lines", "nowhere"),
        ("retry_budget", TEXT.encode("utf-16"), "notes"),
        ("retry_budget", b"\xef\xbb\xbfretry_budget caf\xe9\r\n", "notes"),
    ],
)
def test_names_match_as_wholes_or_as_words(scene, notes, name, text, fate):
    scene.note("notes/a.md", text)
    assert scene.fate(name, **notes) == fate


@pytest.mark.parametrize("path", ["sessions/2026-02-01.md", ".specstory/history/a.md", "talk.jsonl"])
def test_a_chat_archive_is_not_a_note(scene, notes, path):
    scene.say("retry_budget")
    scene.note(f"notes/{path}", scene.save().read_bytes() if path.endswith("jsonl") else TEXT)
    assert scene.fates(**notes) == {"retry_budget": "nowhere"}


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_odd_files_do_not_stop_the_search(scene, notes):
    folder = scene.note("notes/deep/a.md", TEXT).parent
    scene.note("notes/image.md", b"\0\xff" * 100 + b" binary_name ")
    (folder / "linked.md").symlink_to(scene.note("elsewhere/b.md", "linked_name"))
    (folder / "loop").symlink_to(folder.parent)
    (folder / "self.md").symlink_to("self.md")
    (folder / "broken.md").symlink_to("missing")
    os.mkfifo(folder / "pipe.md")
    scene.say("retry_budget", "binary_name", "linked_name")
    assert scene.fates(**notes) == {"retry_budget": "notes", "binary_name": "nowhere", "linked_name": "notes"}


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="needs permissions that bind")
def test_an_unreadable_note_is_reported(scene, notes):
    scene.note("notes/a.md", TEXT).chmod(0)
    scene.say("retry_budget")
    assert any("read" in warning for warning in scene.audit(**notes).warnings)


def test_the_audit_lists_where_it_looked(scene, notes):
    scene.note("notes/a.md", TEXT)
    scene.say("retry_budget")
    looked = {(place.source, place.where) for place in scene.audit(**notes).looked}
    assert {("git", str(scene.repo.path)), ("notes", str(notes["notes"][0]))} <= looked


def test_imported_and_nested_instruction_files_are_notes(scene):
    scene.note("shop/CLAUDE.md", "See @docs/style.md.")
    scene.note("shop/docs/style.md", "imported_name, and back to @../CLAUDE.md")
    scene.note("shop/web/CLAUDE.md", "nested_name")
    scene.note("shop/api/CLAUDE.md", "unloaded_name")
    scene.chat.read("web/src/app.ts", "x")
    scene.say("imported_name", "nested_name", "unloaded_name")
    fates = scene.fates()
    assert [fates[f"{each}_name"] for each in ("imported", "nested", "unloaded")] == ["notes", "notes", "nowhere"]


def test_what_the_transcript_shows_being_added_later_is_not_held(scene, notes):
    old = "---\ncreated: 2026-02-01\n---\nUse tabs."
    file = str(scene.note("notes/a.md", f"{old}\n{TEXT}", AFTER))
    scene.say("retry_budget")
    scene.chat.compact()
    scene.chat.tool("Edit", {"file_path": file, "old_string": "Use tabs.", "new_string": f"Use tabs.\n{TEXT}"})
    item = scene.names(**notes)["retry_budget"]
    assert (item.fate, item.later.path) == ("nowhere", file)
