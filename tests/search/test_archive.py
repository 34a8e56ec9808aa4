import os
import shutil
from pathlib import Path

import pytest

from compactaudit.conversation.types import Channel
from compactaudit.search import archive

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def kept(sessions):
    """The path of an archived session."""
    archive.switch_on()
    chat = sessions.chat(f"Ask the quokka. Use {TOKEN}", "The quokka agrees.", "Good.")
    chat.bash("cat log", "wombat in a log")
    path = sessions.save(chat)
    archive.keep_session(path)
    return path


def archived_files():
    return sorted(archive.archive_folder().glob("*.jsonl"))


def test_nothing_is_kept_by_default(sessions):
    path = sessions.add("quokka")
    archive.keep_session(path)
    sessions.hits("quokka")
    assert not archive.is_on() and not archive.archive_folder().exists()
    assert archive.archived_lines("first") is None


def test_search_outlives_the_transcript(sessions, kept):
    (live,) = sessions.hits("agrees")
    kept.unlink()
    assert sessions.hits("agrees") == [live | {"archived": True, "path": str(archived_files()[0])}]
    for place in ([], [kept], [kept.parent], ["--all-projects"]):
        assert "Claude Code first, line 2, archived" in sessions.run("search", "agrees", *place).out


def test_an_archived_session_stays_in_its_project(sessions, kept, tmp_path, monkeypatch):
    kept.unlink()
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    assert sessions.hits("quokka") == []


def test_only_masked_prose_is_kept_and_in_private(kept):
    (file,) = archived_files()
    assert b"quokka" in file.read_bytes()
    assert TOKEN.encode() not in file.read_bytes() and b"wombat" not in file.read_bytes()
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


def test_a_search_archives_what_no_hook_did(sessions):
    archive.switch_on()
    path = sessions.add("quokka")
    sessions.hits("anything")
    path.unlink()
    assert sessions.texts("quokka") == ["quokka"]


def test_a_growing_session_stays_one_file(sessions):
    archive.switch_on()
    archive.keep_session(sessions.add("one"))
    archive.keep_session(sessions.add("one", "two"))
    assert len(archived_files()) == 1
    assert [line for line, _ in archive.archived_lines("first")] == [1, 2]


def test_what_a_pruned_transcript_has_lost_stays(sessions, kept):
    archive.keep_session(sessions.add("Only the walrus is left."))
    assert [hit["archived"] for hit in sessions.hits("agrees") + sessions.hits("walrus")] == [True, False]


def test_a_rewound_branch_leaves_the_archive(sessions):
    archive.switch_on()
    chat = sessions.chat("Ask the quokka.", "Asking.")
    archive.keep_session(sessions.save(chat))
    chat.parent = None
    chat.user("Ask the walrus.")
    archive.keep_session(sessions.save(chat))
    assert [blocks[0].text for _, blocks in archive.archived_lines("first")] == ["Ask the walrus."]


def test_switching_off_keeps_what_is_there(sessions, kept):
    archive.switch_off()
    archive.keep_session(sessions.add("walrus", name="second"))
    kept.unlink()
    assert len(archived_files()) == 1 and sessions.hits("quokka")


def test_deleting_the_folder_forgets_everything(sessions, kept):
    kept.unlink()
    assert sessions.hits("quokka")
    shutil.rmtree(archive.archive_folder())
    assert sessions.hits("quokka") == [] and not archive.is_on()
    assert b"uokka" not in sessions.stored_bytes()


@pytest.mark.parametrize(("content", "message"), [('{"format": 2}\n', "newer compactaudit"), ("[1\n", "damaged")])
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(sessions, kept, content, message):
    (file,) = archived_files()
    file.write_text(content)
    result = sessions.run("search", "quokka")
    assert result.code == 0 and message in result.err
    assert file.read_text() == content


def test_format_1_opens(sessions):
    """Every later release must pass this without a change to the fixture."""
    shutil.copytree(Path(__file__).with_name("format1"), archive.archive_folder())
    (hit,) = sessions.hits("設定", "--all-projects")
    assert (hit["session"], hit["line"], hit["time"]) == ("0a1b2c3d", 7, "2026-03-02T09:02:00Z")
    assert (hit["reply"], hit["project"]) == ("Use a real file", "/gone/shop")
    lines = dict(archive.archived_lines("0a1b2c3d"))
    assert list(lines) == [2, 7, 9]
    assert (lines[9][0].speaker, lines[9][0].channel, lines[9][0].text) == ("user", Channel.CHOICE, "Use a real file")
