"""Finding a session by file, by id and by project."""

import os
import shutil
import unicodedata

import pytest

from compactaudit.agents.claude_code.locate import encoded
from compactaudit.agents.sessions import describe, find_session, session_files
from compactaudit.errors import TranscriptError
from tests.builders import Chat, Repo


@pytest.fixture
def store(home):
    def store(cwd, name, age=0, compacted=True, filed_under=None, config=home / ".claude"):
        chat = Chat(cwd)
        chat.user("First prompt")
        if compacted:
            chat.compact()
        path = chat.save(config / "projects" / encoded(filed_under or cwd) / f"{name}.jsonl")
        os.utime(path, (1e9 - age, 1e9 - age))
        return path

    return store


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"src/a.py": ""})
    return repo


def test_the_newest_compacted_session_is_found_from_a_subfolder(store, repo, tmp_path, monkeypatch):
    store(repo.path, "old", age=9)
    wanted = store(repo.path / "src", "new", age=5)
    store(repo.path, "uncompacted", compacted=False)
    store(repo.path, "agent-1")
    store(tmp_path / "shop-two", "other")
    store(Repo(repo.path / "vendor").path, "nested")
    monkeypatch.chdir(repo.path / "src")
    assert find_session() == wanted


@pytest.mark.parametrize("fate", ["alive", "deleted", "pruned"])
def test_a_worktrees_sessions_belong_to_the_project(store, repo, tmp_path, fate):
    worktree = repo.path / ".worktrees/fix" if fate == "pruned" else tmp_path / "elsewhere"
    repo.git("worktree", "add", "-q", worktree)
    wanted = store(worktree, "a")
    if fate != "alive":
        shutil.rmtree(worktree)
    if fate == "pruned":
        repo.git("worktree", "prune")
    assert session_files(repo.path) == [wanted]


def test_folders_with_the_same_encoded_name_are_told_apart(store, tmp_path):
    for name in ("a-b", "a_b"):
        (tmp_path / name).mkdir()
        store(tmp_path / name, name)
    assert [path.stem for path in session_files(tmp_path / "a_b")] == ["a_b"]


def test_a_dotfiles_repository_does_not_make_home_one_project(store, home):
    Repo(home)
    for name in "ab":
        (home / name).mkdir()
        store(home / name, name)
    assert [path.stem for path in session_files(home / "b")] == ["b"]


def test_a_moved_project_keeps_its_sessions(store, repo):
    wanted = store("/old/place", "a", filed_under=repo.path)
    assert session_files(repo.path) == [wanted]


def test_accents_match_however_they_are_composed(store, tmp_path):
    folder = tmp_path / unicodedata.normalize("NFD", "café")
    folder.mkdir()
    wanted = store(tmp_path / "café", "a")
    assert session_files(folder) == [wanted]


def test_the_older_config_folder_is_tried(store, home, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    wanted = store("/work", "abc", config=home / ".config/claude")
    assert find_session("ab") == wanted


def test_an_id_is_found_by_its_prefix_in_any_project(store):
    first, _ = store("/a", "abc1"), store("/b", "abc12")
    assert find_session("ABC1") == first
    with pytest.raises(TranscriptError, match="ambiguous: 2 ids"):
        find_session("abc")


@pytest.mark.parametrize(
    ("session", "cause"),
    [
        (None, "No session of Claude Code"),
        ("zz", "No file or session id"),
        ("~zz/a", "No such file"),
        (".", "a folder"),
    ],
)
def test_what_cannot_be_found_is_named(session, cause):
    with pytest.raises(TranscriptError, match=cause):
        find_session(session)


def test_the_title_and_project_are_the_last_recorded(tmp_path):
    chat = Chat("/work/shop")
    chat.user("Warmup", isSidechain=True)
    chat.user("<command-name>/clear</command-name>")
    chat.user("Fix the\ncart")
    assert describe(chat.save(tmp_path / "s.jsonl"))[2:4] == ("Fix the cart", "/work/shop")
    chat.records += [{"type": "ai-title", "aiTitle": "Cart"}, {"type": "relocated", "relocatedCwd": "/new"}]
    assert describe(chat.save(tmp_path / "s.jsonl"))[2:4] == ("Cart", "/new")
