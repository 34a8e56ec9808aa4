"""A fork's file starts at a compaction, and its parent's file has what came before."""

import copy

import pytest

from compactaudit.agents.sessions import open_transcript

PARENT_ID = "22222222-aaaa-4bbb-8ccc-000000000002"


def forked(chat):
    """A copy of a chat from its last boundary, with what that preserved written after the summary."""
    fork = copy.deepcopy(chat)
    start = max(n for n, record in enumerate(fork.records) if record.get("subtype") == "compact_boundary")
    kept = fork.records[start]["compactMetadata"].get("preservedMessages", {}).get("uuids", [])
    preserved = [record for record in fork.records if record["uuid"] in kept]
    fork.records = [*fork.records[start : start + 2], *preserved, *fork.records[start + 2 :]]
    fork.session_id = f"{chat.session_id[:7]}{chr(ord(chat.session_id[7]) + 1)}{chat.session_id[8:]}"
    return fork


def read(path):
    transcript = open_transcript(path)
    return transcript, list(transcript.sides())


def texts(blocks):
    return [block.text for block in blocks if block.is_spoken]


@pytest.fixture
def parent(today):
    today.compact("First.")
    today.user("No rounding.")
    today.write("a.py", "rate = 1")
    today.compact(f"Second, in /a/{PARENT_ID}.jsonl", preservedMessages={"uuids": [today.assistant("Written.")]})
    today.attach("file", filename="/work/shop/b.py", content={"file": {"content": "b"}})
    return today


@pytest.mark.parametrize("name", ["shop/renamed.jsonl", f"other/{PARENT_ID}.jsonl"])
def test_the_parent_is_found_beside_the_fork_or_by_its_id(parent, tmp_path, name):
    fork = forked(parent)
    parent.user("Only in the parent.")
    parent.save(tmp_path / "projects" / name)
    fork.save(tmp_path / "projects/shop/another-fork.jsonl")
    fork.user("In the fork.")
    transcript, (sides,) = read(fork.save(tmp_path / "projects/shop/fork.jsonl"))
    assert (sides.compaction.number, texts(sides.before)) == (1, ["No rounding.", "Written."])
    assert texts(sides.earlier) == ["Add an export of invoices.", "On it."]
    assert all(block.inherited for block in [*sides.earlier, *sides.before])
    assert [(block.text, block.inherited) for block in sides.following if block.is_spoken] == [("In the fork.", False)]
    assert [event.line for event in transcript.activity.files["/work/shop/a.py"]] == [sides.compaction.line]
    assert name.partition("/")[2] in transcript.warnings[0]


def test_a_fork_of_a_fork_reaches_back_to_the_start(parent, tmp_path):
    parent.save(tmp_path / "parent.jsonl")
    fork = forked(parent)
    fork.user("In the fork.")
    fork.compact("Third.")
    fork.save(tmp_path / "fork.jsonl")
    transcript, (sides,) = read(forked(fork).save(tmp_path / "second.jsonl"))
    assert texts(sides.before) == ["Written.", "In the fork."]
    assert texts(transcript.live().earlier)[::4] == ["Add an export of invoices.", "In the fork."]


def test_a_fork_with_new_uuids_names_its_original(parent, tmp_path):
    parent.save(tmp_path / "parent.jsonl")
    fork = forked(parent)
    for record in fork.records:
        record["forkedFrom"] = {"sessionId": "parent", "messageUuid": record["uuid"]}
        record["uuid"] += "-new"
    assert texts(read(fork.save(tmp_path / "fork.jsonl"))[1][0].before) == ["No rounding.", "Written."]


def test_without_its_parent_a_fork_still_knows_what_was_kept(parent, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "folder.jsonl").mkdir()
    _, (sides,) = read(forked(parent).save(tmp_path / "fork.jsonl"))
    assert (sides.size, texts(sides.preserved), len(sides.attachments)) == (None, ["Written."], 1)
    assert "unknown" in sides.warnings[0]
