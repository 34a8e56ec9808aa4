import sqlite3
from contextlib import closing

import pytest

from compactaudit.agents import sessions
from compactaudit.errors import TranscriptError
from tests.agents.reading import all_sides, last_sides
from tests.agents.writers import OpenCode, connect


def compacted(cwd, session_id, n_messages=1, **info):
    chat = OpenCode(cwd, session_id, **info)
    for _ in range(n_messages):
        chat.user("Hello.")
    chat.compact(f"Summary of {session_id}.")
    return chat


def test_reading_changes_nothing_in_its_folder(home):
    path = compacted("/shop", "ses_a").install(home)
    before = {file: file.read_bytes() for file in path.parent.parent.iterdir()}
    assert sessions.session_files() == [path]
    assert last_sides(path).summary == "Summary of ses_a."
    assert {file: file.read_bytes() for file in path.parent.parent.iterdir()} == before


def test_it_is_read_while_in_use(tmp_path):
    file = tmp_path / "odd #1 %41 name.db"
    with closing(connect(file)) as writer:
        compacted("/shop", "ses_a").insert(writer)
        writer.execute("DELETE FROM part")
        assert writer.in_transaction
        assert last_sides(file / "ses_a").summary == "Summary of ses_a."


def test_the_database_itself_stands_for_the_newest_compacted_session(home, tmp_path, monkeypatch):
    (project := tmp_path / "shop").mkdir()
    here = compacted(project, "ses_here").install(home)
    newest = compacted("/elsewhere", "ses_newest", 3).install(home)
    child = compacted(project, "ses_child", 9, parentID="ses_here").install(home)
    file = here.parent
    assert sessions.find_session(file) == sessions.find_session(file / "ses_n") == newest
    assert sessions.sessions_under([file]) == ([here, newest], [])
    assert sessions.find_session("ses_child") == child
    monkeypatch.chdir(project)
    assert sessions.find_session(file) == here


def test_one_sessions_change_leaves_the_stamp_of_another(home):
    path = compacted("/shop", "ses_a").install(home)
    stamp = sessions.change_stamp(path)
    compacted("/shop", "ses_b").install(home)
    assert sessions.change_stamp(path) == stamp


def test_a_variable_names_the_database(home, tmp_path, monkeypatch):
    compacted("/shop", "ses_a").install(home)
    path = compacted("/shop", "ses_b").install(tmp_path)
    monkeypatch.setenv("OPENCODE_DB", str(path.parent))
    assert sessions.session_files() == [path]


def test_newer_messages_are_refused(home):
    path = OpenCode("/shop").install(home)
    with closing(connect(path.parent)) as connection, connection:
        connection.execute("INSERT INTO session_message VALUES (?, 'user')", (path.name,))
    with pytest.raises(TranscriptError, match="version 2 messages"):
        all_sides(path)


def test_another_schema_gets_one_line(home, run):
    (file := home / ".local/share/opencode/opencode.db").parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("CREATE TABLE other (x)")
    audited = run("audit", file)
    assert (audited.code, audited.err.count("\n")) == (2, 1)
    assert "no such table" in audited.err
    assert "no such table" in run("list").err
