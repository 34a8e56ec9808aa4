import pytest

from compactaudit.errors import TranscriptError
from tests.agents.reading import all_sides, file_events, last_sides, live, said, typed
from tests.agents.writers import OpenCode


def test_an_export_and_the_database_agree(home):
    chat = OpenCode("/shop")
    chat.user("Dropped.")
    chat.shell("ls", "a.py")
    chat.user("Kept.")
    chat.compact("Summary.")
    sides = last_sides(chat.install(home))
    assert sides == last_sides(chat.save(home / "export.json"))
    assert (sides.compaction.line, sides.compaction.trigger, sides.preserved[0].line) == (5, "auto", 3)


def test_a_failed_or_unfinished_summary_is_no_compaction(home):
    chat = OpenCode("/shop")
    chat.user("Hello.")
    chat.compact("Failed.", error={"name": "ContextOverflowError"})
    chat.compact("Still being writ", finish=None)
    chat.records[-1]["parts"][-1]["time"] = {"start": 1}
    path = chat.install(home)
    assert (all_sides(path), said(live(path).before)) == ([], ["Hello."])


def test_without_a_tail_only_the_request_that_overflowed_is_kept(home):
    chat = OpenCode("/shop")
    for overflow in (False, True):
        chat.user("Dropped.")
        chat.user("Too large.")
        chat.compact("Summary.", {"tail_start_id": None, "overflow": overflow})
    assert [said(sides.preserved) for sides in all_sides(chat.install(home))] == [[], ["Too large."]]


def test_pruned_output_is_out_of_the_context_from_then_on(home):
    chat = OpenCode("/shop")
    chat.user("Go.")
    chat.tool("glob", {}, output="Pruned before.", time={"compacted": chat.milliseconds})
    chat.tool("glob", {}, output="Pruned after.", time={"compacted": chat.milliseconds + 10**9})
    chat.compact("Summary.")
    sides = last_sides(chat.install(home))
    assert [block.text for block in sides.preserved if block.text] == ["Go.", "Pruned after."]
    assert sides.size.cleared_results == 1


def test_only_typed_words_are_the_users(home):
    chat = OpenCode("/shop")
    chat.user("Typed.", {"type": "text", "text": "Continue.", "synthetic": True})
    chat.add("user", {"type": "text", "text": "A plugin's notice.", "ignored": True})
    question = {"question": "Which store?", "options": [{"label": "SQLite"}]}
    chat.tool("question", {"questions": [question]}, output="Answered.", metadata={"answers": [["SQLite"]]})
    refusal = "The user rejected permission to use this specific tool call with the following feedback: Never push."
    chat.tool("bash", {"command": "git push"}, error=refusal)
    chat.info["revert"] = {"messageID": chat.user("Undone.")}
    blocks = live(chat.save(home / "export.json")).before
    assert typed(blocks) == ["Typed.", "SQLite", "Never push."]
    assert (blocks[-2].refused, blocks[-1].question, blocks[-1].failed) == (True, "bash: git push", True)


def test_tools_show_files_and_tasks(home):
    def shown(ending):
        return f"<path>x</path>\n<type>file</type>\n<content>\n1: one\n2: two\n\n({ending})\n</content>"

    chat = OpenCode("/shop")
    announcement = 'Called the Read tool with the following input: {"filePath":"/shop/named.py"}'
    read = [{"type": "text", "synthetic": True, "text": text} for text in (announcement, shown("End of file"))]
    chat.user("See @named.py", *read, {"type": "file", "mime": "text/plain"})
    chat.tool("read", {"filePath": "part.py"}, output=shown("Showing lines 1-2 of 9"))
    chat.tool("grep", {"pattern": "x"}, output="Found 1 matches\n/shop/found.py:\n  Line 3: match\n")
    chat.tool("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: new.py\n+new\n*** End Patch"}, output="Ok")
    chat.tool("write", {"filePath": "never.py", "content": "x"}, error="Denied")
    todos = [{"content": "Ship", "status": "pending"}, {"content": "Skip", "status": "cancelled"}]
    chat.tool("todowrite", {"todos": todos}, output="[]")
    path = chat.install(home)
    assert file_events(path) == {
        "named.py": [("READ", "one\ntwo")],
        "part.py": [("GLIMPSE", "one\ntwo")],
        "found.py": [("GLIMPSE", "match")],
        "new.py": [("WRITE", "new\n")],
    }
    assert [task.text for task in live(path).tasks] == ["Ship"]


def test_a_cut_or_newer_export_is_refused(home):
    chat = OpenCode("/shop")
    chat.user("Hello.")
    path = chat.save(home / "export.json")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(TranscriptError, match="not one whole OpenCode export"):
        all_sides(path)
    chat.records = [{"type": "compaction", "summary": "Summary.", "recent": "Hello."}]
    with pytest.raises(TranscriptError, match="a format that compactaudit does not know"):
        all_sides(chat.save(path))
