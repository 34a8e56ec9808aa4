"""One story told in each format gives one result."""

import copy
import json
import os
import random
import subprocess
import sys
import threading

import pytest

from compactaudit.agents import sessions
from compactaudit.audit.pipeline import audit_file
from compactaudit.errors import TranscriptError
from compactaudit.model import Fate, Options
from tests.agents.reading import all_sides, exhausted, live, said
from tests.agents.writers import WRITERS
from tests.builders import Repo

pytestmark = pytest.mark.parametrize("writer", WRITERS)


def story(writer, cwd="/shop"):
    chat = writer(cwd)
    chat.user("Never round amounts before summing them.")
    chat.write("ledger.py", "first_draft_name = 1\n")
    chat.edit("ledger.py", "first_draft_name = 1", "only_on_disk = 1")
    chat.shell("echo made_and_squashed > a.py && git add a.py && git commit -m 'Add a'", "[main 1a2b3c4] Add a\n")
    chat.shell("echo before_the_failure > b.txt; false", code=1)
    names = "in_the_history in_the_notes only_on_disk first_draft_name made_and_squashed before_the_failure in_summary"
    chat.assistant("We could use " + ", ".join(f"`{name}`" for name in names.split()) + ".")
    chat.user("Never email the export.")
    chat.compact("We use in_summary.")
    chat.assistant("Going on.")
    return chat


def test_every_fate(writer, tmp_path, home):
    repo = Repo(tmp_path / "shop")
    repo.commit({"old.py": "in_the_history = 1\n", "AGENTS.md": "Prefer in_the_notes.\n"})
    [audit] = audit_file(story(writer, repo.path).install(home), Options())
    fates = {item.text: item.fate for item in audit.items}
    expected = {
        "in_summary": Fate.KEPT,
        "Never email the export.": Fate.KEPT,
        "in_the_history": Fate.GIT,
        "made_and_squashed": Fate.GIT,
        "in_the_notes": Fate.NOTES,
        "only_on_disk": Fate.DISK,
        "before_the_failure": Fate.DISK,
        "ledger.py": Fate.DISK,
        "first_draft_name": Fate.NOWHERE,
        "Never round amounts before summing them.": Fate.NOWHERE,
    }
    assert {text: fates.get(text) for text in expected} == expected
    assert audit.session.agent == writer.name
    assert not audit.warnings


def test_a_second_compaction_starts_from_what_the_first_left(writer, home):
    chat = writer("/shop")
    for number in (1, 2):
        chat.user(f"Ask {number}.")
        chat.assistant(f"Reply {number}.")
        chat.user(f"Last {number}.")
        chat.compact(f"Summary {number}.")
    chat.user("Live.")
    path = chat.install(home)
    first, second = all_sides(path)
    assert (first.summary, said(first.preserved), list(first.earlier)) == ("Summary 1.", ["Last 1."], [])
    assert said(first.following) == ["Ask 2.", "Reply 2.", "Last 2."]
    assert [block.text for block in second.before] == ["Summary 1.", "Last 1.", "Ask 2.", "Reply 2.", "Last 2."]
    assert said(second.earlier) == ["Ask 1.", "Reply 1.", "Last 1."]
    assert said(live(path).before) == ["Last 2.", "Live."]
    assert len(live(path).earlier) == 6
    assert second.is_reloaded("AGENTS.md")
    assert not second.is_reloaded("/shop/web/AGENTS.md")


def test_the_quick_look_and_the_cited_lines_agree_with_the_audit(writer, home):
    chat = story(writer)
    for number in range(40):
        chat.assistant(f'The word "compaction" is in reply {number}, and so is "compacted".')
    chat.compact("Again.")
    path = chat.install(home)
    read, described = exhausted(path).session, sessions.describe(path)
    assert described._replace(compactions=()) == read._replace(compactions=())
    assert described.title == "Never round amounts before summing them."
    assert [(each.key, each.line) for each in described.compactions] == [
        (each.key, each.line) for each in read.compactions
    ]
    by_line = dict(sessions.blocks_by_line(path))
    assert all(block in by_line[block.line] for sides in all_sides(path) for block in sides.before)


def test_it_is_known_by_its_content(writer, tmp_path):
    chat = story(writer)
    chat.records = json.loads(json.dumps(chat.records, sort_keys=True))
    path = chat.save(tmp_path / "notes.txt")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    for session in (exhausted(path).session, sessions.describe(path)):
        assert (session.agent, session.id, len(session.compactions)) == (writer.name, "notes", 1)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_it_is_read_from_a_pipe(writer, tmp_path):
    data = story(writer).save(tmp_path / "file").read_bytes()
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(data,), daemon=True).start()
    [audit] = audit_file(pipe, Options())
    assert (audit.session.agent, audit.summary) == (writer.name, "We use in_summary.")


def test_it_is_found_from_its_project_and_by_its_id(writer, tmp_path, home, monkeypatch, run):
    repo = Repo(tmp_path / "shop")
    (repo.path / "web").mkdir()
    path = story(writer, repo.path).install(home)
    assert sessions.session_files(Repo(tmp_path / "other").path) == []
    monkeypatch.chdir(repo.path / "web")
    short = sessions.session_id(path)[:8]
    assert sessions.find_session() == sessions.find_session(short) == path
    assert sessions.sessions_under([home]) == ([path], [])
    assert f"{short} {writer.name} · Never round amounts" in run("list").out


def test_its_own_variable_moves_its_sessions(writer, tmp_path, home, monkeypatch):
    story(writer).install(home)
    moved = story(writer).install(tmp_path)
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path / ".pi/agent"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / ".codex"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".local/share"))
    assert sessions.session_files() == [moved]


def test_its_stamp_changes_with_it(writer, home):
    chat = story(writer)
    path = chat.install(home)
    stamp, size = sessions.change_stamp(path), sessions.size_of(path)
    assert stamp == sessions.change_stamp(path)
    chat.user("More.")
    chat.install(home)
    assert sessions.change_stamp(path) not in (stamp, "")
    assert sessions.size_of(path) > size
    sessions.stored_in(path).unlink()
    assert (sessions.exists(path), sessions.change_stamp(path), sessions.size_of(path)) == (False, "", 0)


def test_a_session_without_messages_is_refused(writer, home):
    with pytest.raises(TranscriptError, match="holds no messages"):
        all_sides(writer("/shop").install(home))


def test_no_wrong_value_in_any_field_gives_a_traceback(writer, tmp_path):
    generator, chat = random.Random(1), story(writer)
    records, n_read = chat.records, 0
    for _ in range(300):
        chat.records = copy.deepcopy(records)
        for holder, key in generator.sample(list(_fields(chat.records)), 4):
            holder[key] = generator.choice([None, -1, 2**60, 1.5, True, "", "\0", "\ud83d", [], [[]], {}, {"type": []}])
        path = chat.save(tmp_path / "session.jsonl")
        try:
            n_read += bool(live(path))
            sessions.describe(path)
        except TranscriptError:
            continue
    assert n_read > 250


def _fields(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from _fields(inner)


def test_its_reader_is_not_imported_until_it_is_needed(writer):
    script = "import sys; from compactaudit.agents import sessions; sessions.session_files(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {f"compactaudit.agents.{writer.name.lower()}.reader", "sqlite3"} & set(modules)


def test_a_secret_typed_as_a_reply_is_masked(writer, home):
    chat = writer("/shop")
    chat.user("Connect.")
    exchanges = [("What is the password?", "Zebra4417!"), ("Keep the token?", "absolutely"), ("Which?", "Zebra4418!")]
    for question, reply in exchanges:
        chat.assistant(question)
        chat.user(reply)
    texts = [block.text for block in live(chat.install(home)).before if block.is_spoken]
    assert texts[2::2] == ["[masked]", "absolutely", "Zebra4418!"]
