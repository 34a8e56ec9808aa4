"""`install`, `install --check` and `uninstall`."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from compactaudit.hooks.setup import checking, installing
from compactaudit.hooks.setup.trial import fault_of
from compactaudit.search import archive
from compactaudit.system.folders import data_folder
from tests.builders import Repo
from tests.hooks.session import RULE, Answer

THEIRS = {"type": "command", "command": "echo compactaudit hook"}
SETTINGS = {"model": "größe", "hooks": {"Stop": [{"hooks": [THEIRS]}], "PreCompact": [{"hooks": [THEIRS]}]}, "env": {}}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")


@pytest.fixture(autouse=True)
def no_trial(monkeypatch):
    """Running the hook takes a third of a second, so only the tests that ask for `trial` do."""
    for module in (installing, checking):
        monkeypatch.setattr(module, "fault_of", lambda python: None)


@pytest.fixture
def trial(no_trial, monkeypatch):
    for module in (installing, checking):
        monkeypatch.setattr(module, "fault_of", fault_of)


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir(exist_ok=True)
    return home / ".claude" / "settings.json"


@pytest.fixture
def skill(settings):
    return settings.parent / "skills" / "compactaudit" / "SKILL.md"


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = Repo(tmp_path / "my project").path
    (root / "src").mkdir()
    monkeypatch.chdir(root / "src")
    return root


@pytest.fixture
def other_python(tmp_path):
    """Another copy of the program, on a path that a shell would need quoted."""
    folder = tmp_path / "it's my $venv"
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "same.pth").write_text("\n".join(filter(os.path.isdir, sys.path)))
    return folder / "bin" / "python"


def handlers(path):
    events = json.loads(path.read_text("utf-8-sig"))["hooks"]
    return [(event, each) for event, groups in events.items() for group in groups for each in group["hooks"]]


def ours(path):
    return [(event, handler) for event, handler in handlers(path) if "args" in handler]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_install_says_what_it_changed_and_can_be_run_twice(run, home, settings, skill):
    settings.write_text(json.dumps(SETTINGS))
    result = run("install")
    assert (result.code, f"Added hooks to {settings}" in result.out, str(skill) in result.out) == (0, True, True)
    assert [(event, each) for event, each in handlers(settings) if each == THEIRS] == [
        ("Stop", THEIRS),
        ("PreCompact", THEIRS),
    ]
    events = [event for event, _ in ours(settings)]
    assert events == ["PreCompact", "SubagentStop", "SessionStart", "UserPromptSubmit", "SessionEnd"]
    before = files_in(home)
    assert "already" in run("install").out
    assert files_in(home) == before


@pytest.mark.parametrize(
    "original",
    [
        json.dumps(SETTINGS),
        json.dumps(SETTINGS, indent=3, ensure_ascii=False) + "\n\n",
        "\ufeff" + json.dumps(SETTINGS, indent="\t").replace("\n", "\r\n"),
        '  {"n" : 1.50e3 ,\n\n      "s":"\\u00e9\\/ } \\" ,"  }',
        '{"hooks": {"PreCompact": []}, "hooks": {"Stop": [ ]}}',
        '{"hooks": {"PreCompact": [\n], "Stop": [7, {"hooks": null}]}}',
        '{"hooks": { }}',
        "{\n}",
        "{}",
        "\n",
        "",
    ],
)
def test_uninstall_gives_back_the_same_bytes(run, home, settings, original):
    settings.write_bytes(original.encode())
    assert run("install").code == 0
    assert settings.read_bytes().count(b'"compactaudit"') == 5
    assert run("install", "--archive").code == 0
    assert run("uninstall").code == 0
    assert files_in(home) == {settings: original.encode()}
    assert list(settings.parent.iterdir()) == [settings]


def test_any_layout_is_kept(run, settings):
    chance = random.Random(13)
    for _ in range(40):
        events = chance.sample(["Stop", "PreCompact", "SessionEnd"], chance.randrange(4))
        values = {"hooks": {event: [{"hooks": [THEIRS]}] * chance.randrange(3) for event in events}, "a": [{}]}
        values = dict(chance.sample(sorted(values.items()), chance.randrange(3)))
        original = re.sub(
            r"[{}\[\],:]",
            lambda mark: chance.choice(["", " ", "\n\t"]) + mark[0] + chance.choice(["", "\r\n", "\n   "]),
            json.dumps(values),
        )
        settings.write_bytes(original.encode())
        run("install")
        assert len(ours(settings)) == 5
        run("uninstall")
        assert settings.read_bytes().decode() == original


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_the_hooks_are_laid_out_like_the_rest(run, settings, indent, newline):
    settings.write_bytes(json.dumps(SETTINGS, indent=indent).replace("\n", newline).encode())
    run("install")
    text = settings.read_bytes().decode()
    assert text == json.dumps(json.loads(text), indent=indent).replace("\n", newline)


def test_what_was_not_there_is_gone_again(run, home):
    run("install")
    run("uninstall")
    assert not (home / ".claude").exists()
    assert files_in(home) == {}
    assert run("uninstall").out.startswith("No hooks")


def test_what_was_added_since_stays_even_with_no_receipt(run, settings):
    run("install")
    values = json.loads(settings.read_text())
    values["hooks"]["PreCompact"][0]["hooks"].append(THEIRS)
    settings.write_text(json.dumps(values | {"model": "other"}))
    shutil.rmtree(data_folder())
    run("uninstall")
    assert json.loads(settings.read_text()) == {"hooks": {"PreCompact": [{"hooks": [THEIRS]}]}, "model": "other"}


@pytest.mark.parametrize(
    "original",
    [
        b'{"a": 1,}',
        b'// why\n{"a": 1}',
        b"[]",
        b'{"a": NaN}',
        b'{"hooks": []}',
        b'{"hooks": {"SessionEnd": {}}}',
        "{}".encode("utf-16"),
        b"[" * 100_000,
        b"{}" + b" " * (5 << 20),
    ],
    ids=lambda original: repr(original[:20]),
)
def test_a_file_that_cannot_be_parsed_is_refused(run, home, settings, original):
    settings.write_bytes(original)
    result = run("install", "--archive")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert str(settings) in result.err
    assert files_in(home) == {settings: original}


@posix_only
def test_a_link_and_a_mode_are_kept(run, settings, tmp_path):
    real = tmp_path / "dotfiles.json"
    settings.symlink_to(real)
    assert (run("install").code, real.exists()) == (2, False)
    real.write_text("{}")
    real.chmod(0o640)
    run("install")
    assert (settings.is_symlink(), len(ours(real)), real.stat().st_mode & 0o777) == (True, 5, 0o640)
    run("uninstall")
    assert (settings.is_symlink(), real.read_text()) == (True, "{}")


def test_an_edited_skill_is_never_replaced_or_deleted(run, skill):
    run("install")
    skill.write_bytes(edited := skill.read_bytes().replace(b"a few topic words", b"my words"))
    assert "Kept your own version" in run("install").out
    assert "Kept your own version" in run("uninstall").out
    assert skill.read_bytes() == edited


def test_a_project_install_goes_to_the_projects_root_and_is_apart_from_the_users(run, project, settings):
    local = project / ".claude" / "settings.local.json"
    run("install", "--project")
    assert (len(ours(local)), settings.exists()) == (5, False)
    run("install")
    assert run("install", "--check").out.count("Hooks ") == 2
    run("uninstall", "--project")
    assert (local.parent.exists(), len(ours(settings))) == (False, 5)


def test_the_home_folder_is_no_project(run, home):
    assert (run("install", "--project").code, files_in(home)) == (2, {})


@posix_only
def test_the_commands_work_with_no_path_and_from_a_folder_that_shadows_us(
    run, trial, monkeypatch, other_python, settings, skill, session, project
):
    monkeypatch.setattr(sys, "executable", str(other_python))
    assert run("install").code == 0
    for name in ("json.py", "compactaudit.py"):
        Path(name).write_text("raise SystemExit(2)")
    surroundings = {"env": os.environ | {"PATH": "", "PYTHONPATH": "."}, "capture_output": True, "check": True}
    handler = dict(ours(settings))["SessionStart"]
    event = session.event("SessionStart", source="compact")
    done = subprocess.run([handler["command"], *handler["args"]], input=event, **surroundings)
    assert RULE in Answer.read(done.stdout).context
    search = re.search(r'(?m)^ +(.* search) "', skill.read_text())[1]
    done = subprocess.run(["/bin/sh", "-c", f"{search} pandas {shlex.quote(str(session.path))}"], **surroundings)
    assert b"Never use pandas" in done.stdout


@posix_only
def test_a_program_that_has_gone_is_reported_and_replaced(run, trial, monkeypatch, other_python, settings, skill):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(other_python))
        run("install")
    assert run("install", "--check").out.startswith("Working.")
    next(other_python.parents[1].glob("lib/*/site-packages/same.pth")).unlink()
    result = run("install", "--check")
    assert (result.code, "No module named compactaudit" in result.out) == (1, True)
    other_python.unlink()
    assert "cannot be run" in run("install", "--check").out
    assert "Updated the hooks" in run("install").out
    assert [handler["command"] for _, handler in ours(settings)] == [sys.executable] * 5
    assert "$venv" not in skill.read_text()
    assert run("install", "--check").code == 0


def test_a_program_that_cannot_run_is_not_installed(run, trial, monkeypatch, home):
    monkeypatch.setattr(sys, "executable", str(home / "missing"))
    assert (run("install").code, files_in(home)) == (2, {})


@posix_only
def test_check_runs_no_program_that_a_repository_names(run, trial, project):
    program = project / "program"
    program.write_text(f"#!/bin/sh\ntouch '{project}/ran'\n")
    program.chmod(0o755)
    handler = {"type": "command", "command": str(program), "args": ["-m", "compactaudit", "hook"]}
    (project / ".claude").mkdir()
    (project / ".claude" / "settings.local.json").write_text(json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}}))
    result = run("install", "--check")
    assert (result.code, "was not tried" in result.out, (project / "ran").exists()) == (1, True, False)


def test_check_says_what_it_last_did(run, session, settings):
    assert (run("install", "--check").code, settings.exists()) == (1, False)
    run("install")
    assert "nothing yet" in run("install", "--check").out
    session.fire("SessionStart", source="compact", transcript_path="missing.jsonl")
    result = run("install", "--check")
    assert (result.code, "There is no transcript" in result.out) == (1, True)
    session.compact()
    result = run("install", "--check")
    assert (result.code, "session 11111111: Restored 2 passages of yours" in result.out) == (0, True)


def test_hooks_that_are_switched_off_or_missing_are_reported(run, settings):
    settings.write_text('{"disableAllHooks": true}')
    assert "disableAllHooks" in run("install").err
    assert "disableAllHooks" in run("install", "--check").out
    values = json.loads(settings.read_text())
    del values["disableAllHooks"], values["hooks"]["SubagentStop"]
    settings.write_text(json.dumps(values))
    assert "lacks the hook for SubagentStop" in run("install", "--check").out
    run("install")
    assert run("install", "--check").code == 0


def archived():
    return b"".join(files_in(archive.archive_folder()).values())


def test_nothing_is_archived_unless_asked(run, session):
    run("install")
    session.compact()
    session.fire("SessionEnd")
    assert not archive.archive_folder().exists()


@pytest.mark.parametrize("event", ["SessionEnd", "PostCompact", "SessionStart"])
def test_the_archive_takes_old_sessions_and_follows_new_words(run, session, event):
    session.chat.save(session.path)
    assert str(archive.archive_folder()) in run("install", "--archive").out
    assert RULE.encode() in archived()
    session.says("Never rename the nightly job.").fire(event, source="startup")
    assert b"nightly job" in archived()


def test_the_archive_stays_on_while_an_install_wants_it_and_is_never_deleted(run, session, project):
    session.chat.save(session.path)
    run("install", "--archive")
    run("install")
    run("install", "--project")
    run("uninstall", "--project")
    assert archive.is_on()
    assert str(archive.archive_folder()) in run("uninstall").out
    assert (archive.is_on(), RULE.encode() in archived()) == (False, True)
