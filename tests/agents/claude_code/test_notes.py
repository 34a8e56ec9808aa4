"""Where Claude Code keeps notes, what they import, and which of them a compaction reloads."""

import json

import pytest

from compactaudit.agents.claude_code import notes, settings
from compactaudit.agents.claude_code.locate import encoded
from compactaudit.agents.claude_code.notes import LaunchFiles, imported_files, own_places


@pytest.fixture
def project(tmp_path, monkeypatch):
    for module in (notes, settings):
        monkeypatch.setattr(module, "managed_folder", lambda: tmp_path / "managed")
    folder = tmp_path.resolve() / "shop"
    folder.mkdir()
    return folder


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")


def places(project):
    return list(own_places(project / "s.jsonl", [str(project)]))


def test_folders_are_named_as_claude_code_names_them():
    assert encoded("/a/cafe\u0301 \U0001f680") == "-a-caf----"
    # The hash of a text that is one letter repeated is that letter's code times the sum of the powers of 31.
    value = sum(ord("a") * 31**power for power in range(300)) % 2**32
    name, _, suffix = encoded("a" * 300).partition("-")
    assert (name, int(suffix, 36)) == ("a" * 200, min(value, 2**32 - value))


def test_settings_move_the_memory_and_the_plans(project, home, tmp_path):
    put(home, {".claude/settings.json": {"autoMemoryDirectory": "~/mem", "plansDirectory": "overruled"}})
    put(project, {".claude/settings.local.json": "{ broken", ".claude/settings.json": {"plansDirectory": "./plans"}})
    assert {home.resolve() / "mem", project / "plans", tmp_path / "managed/CLAUDE.md"} <= set(places(project))
    assert project / "overruled" not in places(project)


@pytest.mark.parametrize("value", ["/", ".", "~", "", 7, "a\0b"])
def test_a_setting_cannot_make_everything_a_note(project, value):
    usual = places(project)
    put(project, {".claude/settings.json": {"plansDirectory": value, "autoMemoryDirectory": value}})
    assert places(project) == usual


@pytest.mark.parametrize(
    ("text", "name", "is_imported"),
    [
        ("See @RULES here", "RULES", True),
        ("See @conf.yaml.", "conf.yaml", True),
        ("- **@a.md**", "a.md", True),
        ("@a.md#part", "a.md", True),
        ("@my\\ file.md", "my file.md", True),
        ("- Docs:\n\n    @a.md", "a.md", True),
        ("(@a.md)", "a.md", False),
        ("me@a.md", "a.md", False),
        ("`x @a.md `", "a.md", False),
        ("```\n@a.md\n```", "a.md", False),
        ("Code:\n\n    @a.md", "a.md", False),
        ("<!-- @a.md -->", "a.md", False),
    ],
)
def test_imports_are_of_any_type_and_not_in_code(project, text, name, is_imported):
    put(project, {"CLAUDE.md": text, name: "A rule."})
    assert imported_files([project / "CLAUDE.md"]) == ([project / name] if is_imported else [])


def test_imports_go_four_deep_from_a_rule_too(project):
    put(project, {".claude/rules/a.md": "@../../1.md"} | {f"{n}.md": f"@{n + 1}.md @1.md" for n in range(1, 7)})
    assert [path.stem for path in imported_files([project / ".claude/rules"])] == ["1", "2", "3", "4"]


def test_only_what_is_loaded_at_launch_is_reloaded(project, home):
    reloaded = {"CLAUDE.md": "@RULES", "RULES": "x", ".claude/rules/db/all.md": "x", "../mem/MEMORY.md": "x"}
    waiting = {
        "db/CLAUDE.md": "x",
        "AGENTS.md": "x",
        "CLAUDE.local.md": "excluded",
        ".claude/rules/scoped.md": "---\npaths:\n  - '*.py'\n---\nx",
        "../mem/topic.md": "x",
    }
    put(project, reloaded | waiting)
    memory = str(project.parent / "mem")
    put(home, {".claude/settings.json": {"autoMemoryDirectory": memory, "claudeMdExcludes": ["**/*.local.md"]}})
    assert list(filter(LaunchFiles(str(project)), reloaded | waiting)) == list(reloaded)
    assert LaunchFiles(str(project))(str(home / ".claude/CLAUDE.md"))
    put(project, {"../mem/MEMORY.md": "x\n" * 201})
    assert not LaunchFiles(str(project))("../mem/MEMORY.md")
