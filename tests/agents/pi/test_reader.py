import json

from compactaudit.agents import sessions
from tests.agents.reading import all_sides, exhausted, file_events, last_sides, live, said, typed
from tests.agents.writers import Pi


def test_an_abandoned_branch_is_not_in_the_context(home):
    chat = Pi("/shop")
    fork = chat.user("Start.")
    chat.assistant("Abandoned.")
    chat.write("stays.py", "x")
    chat.leaf = fork
    chat.add("branch_summary", summary="We tried another way.")
    chat.user("Taken.")
    chat.compact("Summary.")
    path = chat.install(home)
    assert [block.text for block in last_sides(path).before] == ["Start.", "We tried another way.", "Taken."]
    assert list(file_events(path)) == ["stays.py"]


def test_going_back_behind_a_compaction_undoes_it(home):
    chat = Pi("/shop")
    fork = chat.user("Start.")
    chat.user("Abandoned.")
    chat.compact("First.")
    chat.leaf = fork
    chat.user("Taken.")
    chat.compact("Second.")
    path = chat.install(home)
    first, second = all_sides(path)
    assert (first.following, list(second.earlier)) == ((), [])
    assert [block.text for block in second.before] == said(live(path).earlier) == ["Start.", "Taken."]


def test_a_kept_range_can_reach_behind_the_last_compaction(home):
    chat = Pi("/shop")
    chat.user("Dropped.")
    chat.user("Kept twice.")
    chat.compact("First.")
    chat.assistant("Reply.")
    chat.compact("Second.")
    assert [block.text for block in last_sides(chat.install(home)).preserved] == ["Kept twice.", "Reply."]


def test_a_compaction_that_names_itself_keeps_nothing(home):
    chat = Pi("/shop")
    chat.user("Dropped.")
    chat.compact("Summary.", firstKeptEntryId=f"{len(chat.records):08x}")
    sides = last_sides(chat.install(home))
    assert (sides.preserved, sides.warnings) == ((), ())


def test_a_compaction_can_hold_what_it_keeps(home):
    chat = Pi("/shop")
    chat.user("Dropped.")
    chat.user("Kept.")
    chat.add("compaction", summary="Summary.", retainedTail=[{"role": "user", "content": "Kept."}])
    path = chat.install(home)
    assert [(block.line, block.text) for block in last_sides(path).preserved] == [(3, "Kept.")]
    assert said(live(path).before) == ["Kept."]


def test_the_first_format_counts_entries(home):
    chat = Pi("/shop", version=1)
    chat.user("Dropped.")
    chat.user("Kept.")
    chat.add("compaction", summary="Summary.", firstKeptEntryIndex=2)
    for record in chat.records[1:]:
        del record["id"], record["parentId"]
    sides = last_sides(chat.install(home))
    assert (said(sides.before), said(sides.preserved)) == (["Dropped.", "Kept."], ["Kept."])


def test_what_the_model_was_not_shown_is_not_kept(home):
    chat = Pi("/shop")
    chat.user("Go.")
    chat.assistant("Cut off.", stopReason="aborted")
    chat.add("message", message={"role": "bashExecution", "command": "ls", "excludeFromContext": True})
    removed, shortened = chat.assistant("Removed."), chat.tool("ls", {}, "A long listing.")
    chat.add("context_edit", targetId=removed, replacement=None)
    chat.add("context_edit", targetId=shortened, replacement={"content": "Short."})
    chat.compact("Summary.")
    assert [block.text for block in last_sides(chat.install(home)).preserved] == ["Go.", "", "Short."]


def test_only_typed_words_are_the_users(home):
    chat = Pi("/shop")
    chat.user('<skill name="tidy" location="/s/SKILL.md">\nNever use tabs.\n</skill>\n\nTidy the cart.')
    chat.user('<file name="/shop/a.py">\nalways = 1\n</file>\nRead this.')
    chat.add("custom_message", content="Always lint.")
    chat.message("user", [{"type": "text", "text": "See."}, {"type": "image", "data": "AAAA"}])
    sides = live(chat.install(home))
    assert typed(sides.before) == ["Tidy the cart.", "Read this.", "See."]
    assert [each.text for each in sides.recorded] == ["Image: the user sent it on line 5 with “See.”"]


def test_reads_and_searches_show_files(home):
    chat = Pi("/shop")
    chat.tool("read", {"path": "@a.py"}, "whole")
    chat.tool("read", {"path": "b.py", "offset": 9}, "part")
    chat.tool("read", {"path": "c.py"}, "No such file", failed=True)
    chat.tool("grep", {"pattern": "x", "path": "src"}, "d.py:3:found")
    assert file_events(chat.install(home)) == {
        "a.py": [("READ", "whole")],
        "b.py": [("GLIMPSE", "part")],
        "src/d.py": [("GLIMPSE", "found")],
    }


def test_damage_and_unknown_entries_are_reported(home):
    chat = Pi("/shop")
    chat.user("First.")
    chat.user("Lost.")
    chat.add("hologram")
    chat.compact("Summary.")
    path = chat.install(home)
    path.write_text(path.read_text().replace('Lost."}]}}', "Lo"))
    sides = last_sides(path)
    assert (said(sides.before), sides.preserved) == (["First."], ())
    warnings = " ".join([*sides.warnings, *exhausted(path).warnings])
    assert all(words in warnings for words in ("1 broken parent link", "is missing", "line(s): 3.", "hologram"))


def test_a_newer_format_gets_one_line_and_no_older_session_stands_in(home, run):
    chat = Pi(home, version=4)
    chat.user("Hello.")
    chat.compact("Summary.")
    chat.install(home)
    audited, listed = run("audit"), run("list")
    assert (audited.code, audited.out, audited.err.count("\n")) == (2, "", 1)
    assert "does not know (version 4)" in audited.err
    assert "does not know (version 4)" in listed.err


def test_the_session_folder_can_be_chosen(home, tmp_path, monkeypatch):
    project = tmp_path / "shop"
    by_setting, by_variable = Pi(project).save(project / "chats/a.jsonl"), Pi(project).save(tmp_path / "all/b.jsonl")
    Pi(tmp_path / "other").save(tmp_path / "all/c.jsonl")
    (project / ".pi").mkdir()
    (project / ".pi/settings.json").write_text(json.dumps({"sessionDir": "chats"}))
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(tmp_path / "all"))
    assert set(sessions.session_files(project)) == {by_setting, by_variable}
