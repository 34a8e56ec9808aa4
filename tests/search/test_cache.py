import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from compactaudit.search import bookmarks, updating
from compactaudit.search.cache import cache_file, forget_deleted


def test_it_follows_a_file_that_grows(sessions):
    chat = sessions.chat("Go.", "Shard the queue?")
    path = sessions.save(chat)
    assert sessions.hits("shard")[0]["reply"] is None
    chat.user("No, ask the walrus.")
    whole = sessions.save(chat).read_bytes()
    path.write_bytes(whole[:-30])
    assert sessions.hits("walrus") == []
    path.write_bytes(whole)
    assert sessions.hits("shard")[0]["reply"] == "No, ask the walrus."


@pytest.fixture
def large(sessions, monkeypatch):
    """A compacted session that counts as large, and is already in the cache."""
    monkeypatch.setattr(bookmarks, "_SMALLEST_BYTES", 0)
    chat = sessions.chat("Ask the quokka.", "Shard the queue?")
    chat.compact()
    chat.user("No, ask the walrus.")
    sessions.save(chat)
    assert sessions.hits("walrus")
    return chat


def test_a_large_file_that_grows_is_read_from_its_last_compaction(sessions, large, monkeypatch):
    starts = []
    read = updating.read_prose
    monkeypatch.setattr(updating, "read_prose", lambda path, start: starts.append(start) or read(path, start))
    large.assistant("The walrus agrees with the quokka.")
    sessions.save(large)
    followed = sessions.hits("quokka walrus shard")
    cache_file().unlink()
    assert (len(followed), followed) == (4, sessions.hits("quokka walrus shard"))
    assert [start and start.line for start in starts] == [3, None]


@pytest.mark.parametrize("word", [b"quokka", b"walrus"])
def test_a_word_blanked_in_a_large_file_leaves_no_trace(sessions, large, word):
    path = sessions.save(large)
    path.write_bytes(path.read_bytes().replace(word, b"xxxxxx"))
    assert sessions.hits(word.decode()) == []
    assert word[1:] not in sessions.stored_bytes()


def test_an_unchanged_file_is_not_read_again(sessions, monkeypatch):
    sessions.add("walrus")
    first = sessions.hits("walrus")
    monkeypatch.delattr(updating, "read_prose")
    assert sessions.hits("walrus") == first


def test_rewritten_words_leave_no_trace(sessions):
    sessions.add("The quokka stays.")
    assert sessions.hits("quokka")
    sessions.add("The walrus stays here.")
    assert (sessions.texts("quokka"), sessions.texts("walrus")) == ([], ["The walrus stays here."])
    assert b"uokka" not in sessions.stored_bytes()


@pytest.mark.parametrize("by", ["a search elsewhere", "a search that fails", "a hook"])
def test_a_deleted_transcript_leaves_no_trace(sessions, tmp_path, by):
    sessions.add(*[f"walrus {number}" for number in range(300)])
    gone = sessions.add(*[f"quokka{number} " * 90 for number in range(300)], name="zanzibar", folder=tmp_path / "other")
    assert sessions.hits("quokka7", "--all-projects")
    assert b"quokka" in sessions.stored_bytes()
    gone.unlink()
    if by == "a hook":
        forget_deleted()
    else:
        sessions.run("search", "walrus", *([gone] if "fails" in by else []))
    assert b"uokka" not in sessions.stored_bytes() and b"zanzibar" not in sessions.stored_bytes()
    assert sessions.texts("walrus 7")[0] == "walrus 7"


def test_a_fork_keeps_what_its_deleted_parent_said(sessions):
    parent = sessions.add("walrus", "more", name="parent")
    sessions.add("walrus", name="fork")
    assert sessions.hits("walrus")[0]["session"] == "parent"
    parent.unlink()
    assert sessions.hits("walrus")[0]["session"] == "fork"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_it_is_private(sessions):
    sessions.add("walrus")
    sessions.hits("walrus")
    assert cache_file().stat().st_mode & 0o777 == 0o600


def test_a_damaged_cache_is_built_anew(sessions):
    sessions.add(*[f"walrus number {number}" for number in range(200)])
    wanted = sessions.hits("walrus 7")
    sound = cache_file().read_bytes()
    rng = random.Random(3)
    pages = [sound[:start] + rng.randbytes(4096) + sound[start + 4096 :] for start in range(0, len(sound), 4096)]
    for damaged in [b"", b"junk" * 999, sound[: len(sound) // 2], *pages]:
        cache_file().write_bytes(damaged)
        assert sessions.hits("walrus 7") == wanted


@pytest.mark.parametrize(
    "change", ["PRAGMA user_version = 1", "DROP TABLE messages", "UPDATE messages SET speaker = 3"]
)
def test_a_cache_of_another_shape_is_built_anew(sessions, change):
    sessions.add("walrus")
    wanted = sessions.hits("walrus")
    with closing(sqlite3.connect(cache_file(), isolation_level=None)) as database:
        database.execute(change)
    assert sessions.hits("walrus") == wanted


def test_it_is_done_without_where_it_cannot_be_written(sessions):
    sessions.add("walrus")
    cache_file().parent.parent.mkdir(parents=True, exist_ok=True)
    cache_file().parent.write_text("in the way")
    result = sessions.run("search", "walrus")
    assert (result.code, result.err.count("warning: Cannot use")) == (0, 1)
    assert "   walrus" in result.out


def test_runs_at_the_same_time_agree(sessions):
    for name in range(20):
        sessions.add(*[f"walrus {name} {number}" for number in range(50)], name=name)
    command = [sys.executable, "-m", "compactaudit", "search", "walrus 3 40"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(4)]
    ((out, err),) = {run.communicate() for run in runs}
    assert b"walrus 3 40" in out and b"warning" not in err


def test_workers_give_the_same_hits(sessions, monkeypatch):
    for name in range(3):
        sessions.add(f"walrus {name}", name=name)
    wanted = sessions.hits("walrus")
    cache_file().unlink()
    monkeypatch.setattr(updating, "_PARALLEL_BYTES", 0)
    assert sessions.hits("walrus") == wanted
