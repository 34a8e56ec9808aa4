"""What the transcript shows to have been in a file at the time of a compaction."""

import pytest

CODE = "retry_budget = 3\n"
WRITE = ("write", "a.py", CODE)
EDIT = ("edit", "a.py", "x", CODE)


@pytest.mark.parametrize(
    ("steps", "fate"),
    [
        ([("read", "a.py", CODE)], "disk"),
        ([WRITE], "disk"),
        ([("edit", "a.py", "x", CODE)], "disk"),
        ([("bash", "cat > a.py <<'EOF'\nretry_budget = 3\nEOF")], "disk"),
        ([("bash", "cd src && echo 'retry_budget = 3' >> a.py")], "disk"),
        ([("bash", "echo retry_budget | tee a.py")], "disk"),
        ([("bash", "cat a.py", CODE)], "disk"),
        ([("bash", "grep -rn budget src", f"src/a.py:3:{CODE}")], "disk"),
        ([WRITE, ("bash", "mv a.py b.py")], "disk"),
        ([("write", "a.py", CODE * 2), ("edit", "a.py", CODE + CODE, CODE)], "disk"),
        ([WRITE, ("edit", "a.py", "3", "4")], "disk"),
        ([WRITE, ("bash", "cp a.py b.py && rm a.py")], "disk"),
        ([WRITE, ("write", "src/b.py", ""), ("bash", "mv a.py src && rm a.py")], "disk"),
        ([WRITE, ("bash", "(cd src && ls); cat b.py; cd src && rm a.py")], "disk"),
        ([WRITE, ("bash", "(cd src && ls); rm a.py")], "nowhere"),
        ([WRITE, ("bash", "mv unseen.py a.py")], "nowhere"),
        ([WRITE, ("bash", "rm a.py; ls", "rm: cannot remove 'a.py': Permission denied")], "disk"),
        ([WRITE, ("bash", "rm b.py a.py", "Exit code 1\nrm: cannot remove 'b.py': No such file", True)], "nowhere"),
        ([WRITE, ("bash", "pytest; rm a.py; ruff", "Exit code 1", True)], "nowhere"),
        ([WRITE, ("bash", "rm a.py; ruff (", "Exit code 2\nbash: syntax error near unexpected token", True)], "disk"),
        ([WRITE, ("bash", "set -e\npytest\nrm a.py", "Exit code 1", True)], "disk"),
        ([WRITE, ("bash", "cd no && rm ../a.py; ls", "bash: cd: no: No such file or directory")], "disk"),
        ([WRITE, ("bash", "pytest && rm a.py")], "nowhere"),
        ([WRITE, ("bash", "pytest && rm a.py && ruff", "Exit code 1", True)], "unchecked"),
        ([WRITE, ("bash", "pytest && rm a.py; ls")], "unchecked"),
        ([WRITE, ("bash", "pytest || rm a.py")], "unchecked"),
        ([WRITE, ("bash", "pytest || { ls; rm a.py; }")], "unchecked"),
        ([WRITE, ("bash", "if pytest; then rm a.py; fi")], "unchecked"),
        ([WRITE, ("bash", "pytest || rm a.py"), ("read", "a.py", CODE)], "disk"),
        ([WRITE, ("bash", "pytest || echo more >> a.py")], "disk"),
        ([("bash", "pytest || echo retry_budget >> a.py")], "unchecked"),
        ([WRITE, ("bash", "rm src/*.py")], "disk"),
        ([("bash", "echo retry_budget > a.py && pytest", "Exit code 1\n1 failed", True)], "disk"),
        ([("bash", "echo retry_budget > a.py && pytest", "Exit code 1\na.py: Permission denied", True)], "nowhere"),
        ([("bash", "pytest && echo retry_budget > a.py", "Exit code 1\n1 failed", True)], "nowhere"),
        ([WRITE, ("bash", "rm a.py && pytest", "Exit code 1\n1 failed", True)], "nowhere"),
        ([WRITE, ("bash", "rm *.py")], "nowhere"),
        ([WRITE, ("bash", "git clean -fd")], "nowhere"),
        ([EDIT, ("bash", "git checkout a.py")], "nowhere"),
        ([EDIT, ("bash", "git commit -am Go && git push", "Exit code 1\n[main 4fa3b21] Go", True)], "git"),
        ([WRITE, ("bash", "git commit -am Go", "[main 4fa3b21] Go")], "disk"),
        ([WRITE, ("edit", "a.py", "retry_budget", "limit")], "nowhere"),
        ([WRITE, ("edit", "a.py", "retry_", "spend_")], "nowhere"),
        ([("read", "a.py", f"x\n{CODE}y"), ("edit", "a.py", f"x\n{CODE}y", "z")], "nowhere"),
        ([("edit", "a.py", "x", CODE), ("edit", "a.py", CODE, "x")], "nowhere"),
        ([("bash", "cat a.py", CODE), ("edit", "a.py", f"unseen\n{CODE}", "x")], "nowhere"),
        ([WRITE, ("write", "a.py", "x")], "nowhere"),
        ([WRITE, ("read", "a.py", "changed by hand")], "nowhere"),
        ([WRITE, ("bash", "rm -f a.py")], "nowhere"),
        ([("write", "src/a.py", CODE), ("bash", "rm -rf src")], "nowhere"),
        ([WRITE, ("bash", "git checkout -- a.py")], "nowhere"),
        ([WRITE, ("bash", "sed -i s/retry_budget/limit/g a.py")], "nowhere"),
        ([("bash", "echo retry_budget")], "nowhere"),
        ([("bash", "echo retry_budget > /dev/null")], "nowhere"),
        ([("bash", "python - <<EOF\nprint(retry_budget > 3)\nEOF")], "nowhere"),
        ([("bash", "echo retry_budget > a.py", "Permission denied", True)], "nowhere"),
        ([("bash", "pytest", CODE)], "nowhere"),
    ],
)
def test_reads_and_edits_are_replayed(scene, steps, fate):
    for method, *arguments in steps:
        getattr(scene.chat, method)(*arguments)
    assert scene.fate("retry_budget") == fate


def test_a_refused_or_unanswered_write_holds_nothing(scene):
    scene.chat.write("a.py", CODE, result="The user doesn't want to proceed with this tool use.", error=True)
    scene.chat.write("b.py", CODE)
    scene.chat.parent = scene.chat.records.pop()["parentUuid"]
    scene.say("retry_budget", "a.py")
    assert scene.fates() == {"retry_budget": "nowhere", "a.py": "nowhere"}


def test_only_what_came_before_the_compaction_counts(scene):
    scene.chat.write("a.py", "removed_later")
    scene.say("removed_later", "written_later", "on_disk_today")
    scene.chat.compact()
    scene.chat.write("a.py", "written_later")
    scene.note("shop/b.py", "on_disk_today")
    expected = {"a.py": "disk", "removed_later": "disk", "written_later": "nowhere", "on_disk_today": "nowhere"}
    assert scene.fates() == expected


def test_a_write_before_an_earlier_compaction_still_counts(scene):
    scene.chat.write("a.py", CODE)
    scene.chat.compact()
    scene.say("retry_budget")
    scene.chat.compact()
    (evidence,) = scene.names()["retry_budget"].evidence
    assert (evidence.source, evidence.excerpt, evidence.line) == ("disk", CODE.strip(), 3)
    assert evidence.path.endswith("a.py")
