"""Finding the repository, and reading one whatever state it is in."""

import os
import shutil
import sys
from random import Random

import pytest

from tests.builders import AFTER, BEFORE, Repo
from tests.scene import Scene

CODE = {"src/retry.py": "retry_budget = 3\n"}
EXPECTED = {"retry_budget": "git", "never_written": "nowhere"}


def asked(scene, **options):
    scene.say(*EXPECTED)
    fates = scene.fates(**options)
    return {name: fates[name] for name in EXPECTED}


def clone(scene, *options):
    scene.repo.git("config", "uploadpack.allowFilter", "true")
    scene.repo.git("clone", "-q", *options, scene.repo.path.as_uri(), scene.folder / "clone")
    return scene.folder / "clone"


def loose_object(repo, name):
    digits = repo.git("rev-parse", name)
    file = repo.path / ".git" / "objects" / digits[:2] / digits[2:]
    file.chmod(0o600)
    return file


def test_a_subfolder_leads_to_its_repository(scene):
    scene.repo.commit(CODE)
    scene.start(scene.repo.path / "src")
    assert asked(scene) == EXPECTED


@pytest.mark.parametrize("folder", ["vendor/library", "../library"])
def test_the_repository_of_a_touched_file_is_searched_too(scene, folder):
    Repo(scene.repo.path / folder).commit(CODE)
    scene.chat.read(f"{folder}/src/retry.py", "...")
    assert asked(scene) == EXPECTED


@pytest.mark.parametrize("inside", [True, False])
def test_a_deleted_worktree_leads_to_its_repository(scene, monkeypatch, inside):
    scene.repo.commit(CODE)
    scene.start(scene.repo.path / ".worktrees" / "gone" if inside else scene.folder / "gone")
    scene.chat.read("src/retry.py", "...")
    if not inside:
        monkeypatch.chdir(scene.repo.path)
    assert asked(scene) == EXPECTED


def test_a_missing_folder_is_unchecked_even_when_run_from_another_repository(scene, monkeypatch):
    scene.repo.commit(CODE)
    monkeypatch.chdir(scene.repo.path)
    scene.start(scene.folder / "gone")
    scene.chat.read("README.md", "...")
    scene.chat.read("lib/other.py", "...")
    assert set(asked(scene).values()) == {"unchecked"}
    assert "--repo" in scene.names()["never_written"].reason


@pytest.mark.parametrize(("tool", "fate"), [("read", "unchecked"), ("write", "nowhere")])
def test_a_repository_with_none_of_the_files_that_the_session_found_is_the_wrong_one(scene, tool, fate):
    scene.start("/elsewhere/billing")
    for number in range(6):
        getattr(scene.chat, tool)(f"lib/part{number}.py", "...")
    assert asked(scene, repos=(scene.repo.path,))["never_written"] == fate


def test_a_folder_with_no_repository_has_no_git(scene):
    scene.start(scene.note("plain/a.txt", "").parent)
    assert set(asked(scene).values()) == {"nowhere"}


def test_an_empty_repository_holds_nothing(scene):
    scene.start(Repo(scene.folder / "empty").path)
    assert set(asked(scene).values()) == {"nowhere"}


@pytest.mark.parametrize("options", [[], ["--bare"], ["--mirror"], ["--no-checkout"]], ids=str)
def test_any_clone_stands_in_for_a_folder_on_another_machine(scene, options):
    scene.repo.commit(CODE)
    scene.start("C:\\Users\\dev\\shop")
    assert asked(scene, repos=(clone(scene, *options),)) == EXPECTED


def test_a_commit_on_a_detached_head_counts(scene):
    scene.repo.git("switch", "-q", "--detach")
    scene.repo.commit(CODE)
    assert asked(scene) == EXPECTED


def test_sha256_repositories_work(tmp_path):
    scene = Scene(tmp_path, "--object-format=sha256")
    commit = scene.repo.commit(CODE | {"CLAUDE.md": "noted_name"})
    scene.say(commit, "noted_name")
    assert asked(scene) == EXPECTED
    assert (scene.fates()[commit], scene.fates()["noted_name"]) == ("git", "notes")


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_that_lacks_the_period_proves_nothing_and_fetches_nothing(scene, option):
    scene.repo.commit(CODE)
    scene.repo.commit({"src/retry.py": None}, when=AFTER)
    copy = clone(scene, option)
    objects = sorted((copy / ".git" / "objects").rglob("*"))
    assert set(asked(scene, repos=(copy,)).values()) == {"unchecked"}
    assert sorted((copy / ".git" / "objects").rglob("*")) == objects


def test_a_shallow_clone_that_covers_the_period_answers(scene):
    scene.repo.commit(CODE)
    assert asked(scene, repos=(clone(scene, "--depth=1"),)) == EXPECTED


@pytest.mark.parametrize("name", ["HEAD~1:lost.py", "HEAD~1^{tree}"])
@pytest.mark.parametrize("damage", ["missing", "corrupt"])
def test_a_bad_object_is_counted_and_costs_nothing_else(scene, name, damage):
    scene.repo.commit({"lost.py": "lost = 1"})
    scene.repo.commit({"lost.py": None})
    scene.repo.commit(CODE)
    file = loose_object(scene.repo, name.replace("~1", "~2"))
    file.unlink() if damage == "missing" else file.write_bytes(b"not zlib")
    assert asked(scene) == EXPECTED
    assert any("unreadable" in warning for warning in scene.audit().warnings)


@pytest.mark.parametrize(("when", "fate"), [(BEFORE, "nowhere"), (AFTER, "unchecked")])
def test_a_missing_commit_cuts_the_history_off_as_a_shallow_clone_does(scene, when, fate):
    scene.repo.commit(CODE)
    scene.repo.commit({})
    scene.repo.commit({}, "Latest", when=when)
    loose_object(scene.repo, "HEAD~1").unlink()
    assert asked(scene) == {"retry_budget": "git", "never_written": fate}
    assert any("lacks a commit" in warning for warning in scene.audit().warnings)


def test_a_ref_that_points_nowhere_is_passed_over(scene):
    scene.repo.commit(CODE)
    (scene.repo.path / ".git" / "refs" / "heads" / "broken").write_text("1" * 40 + "\n")
    assert asked(scene) == EXPECTED


def test_odd_contents_do_not_stop_the_search(scene):
    names = ["a b.py", "ünï.py", "-rf", "[x].py"] + (['q"uote', "new\nline", ":(top)x", "*"] if os.name != "nt" else [])
    files = {name: f"name_in_{number}" for number, name in enumerate(names)}
    scene.repo.commit({"logo.png": b"\0never_written" + Random(0).randbytes(999), "bundle.js": "x;" * (3 << 20)})
    scene.repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/module")
    scene.repo.git("commit", "-qm", "Add a submodule")
    scene.repo.commit(CODE | files)
    scene.say(*files.values())
    assert asked(scene) == EXPECTED
    assert [scene.fates()[name] for name in files.values()] == ["git"] * len(files)
    assert any("1 oversized" in warning for warning in scene.audit().warnings)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")
def test_a_file_name_that_is_not_utf8_is_shown(scene, run):
    scene.repo.commit({os.fsdecode(b"caf\xe9.py"): "retry_budget"})
    scene.note(os.fsdecode(b"notes/caf\xe9.md"), "noted_name")
    scene.say("retry_budget", "noted_name")
    result = run("audit", scene.save(), "--notes", scene.folder / "notes", "--format", "json")
    assert '"caf\ufffd.py"' in result.out
    assert "caf\ufffd.md" in result.out


@pytest.mark.skipif(os.name == "nt", reason="the trap is a shell script")
def test_no_program_that_the_config_names_is_run(scene):
    scene.repo.commit(CODE | {".gitattributes": "* diff=trap filter=trap\n"})
    trap = scene.note("trap.sh", f"#!/bin/sh\ntouch {scene.folder}/ran\n")
    trap.chmod(0o755)
    settings = "diff.external diff.trap.command diff.trap.textconv core.fsmonitor core.pager gpg.program"
    for name in [*settings.split(), "filter.trap.smudge", "filter.trap.clean", "core.alternateRefsCommand"]:
        scene.repo.git("config", name, trap)
    scene.repo.git("config", "log.showSignature", "true")
    assert asked(scene) == EXPECTED
    assert not (scene.folder / "ran").exists()


@pytest.mark.parametrize(
    "setting",
    ["diff.noprefix=true", "color.ui=always", "i18n.logOutputEncoding=UTF-16", "diff.renames=copies", "core.abbrev=4"],
)
def test_settings_for_people_change_no_answer(scene, setting):
    scene.repo.commit(CODE, "Mention message_name")
    scene.repo.git("config", *setting.split("="))
    scene.say("message_name")
    assert asked(scene) == EXPECTED
    assert scene.fates()["message_name"] == "git"


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_repository_is_read(scene):
    scene.repo.commit(CODE)
    for path in [scene.repo.path, *scene.repo.path.rglob("*")]:
        shutil.chown(path, 12345)
    assert asked(scene) == EXPECTED


def test_a_hooks_variables_do_not_redirect_the_search(scene, monkeypatch):
    scene.repo.commit(CODE)
    other = Repo(scene.folder / "other")
    other.commit({"a.py": "never_written"}, when=BEFORE)
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    assert asked(scene) == EXPECTED


def test_an_audit_changes_nothing_in_the_repository(scene):
    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in scene.repo.path.rglob("*")}

    scene.repo.commit(CODE)
    before = state()
    assert asked(scene) == EXPECTED
    assert state() == before


@pytest.mark.parametrize(
    "command",
    [
        "git -C ../library show HEAD",
        "cd ../library && make",
        "(cd ../library/src; git log)",
        "git --git-dir=../library/.git log",
    ],
)
def test_a_repository_that_a_command_reached_is_searched(scene, command):
    Repo(scene.folder / "library").commit(CODE)
    scene.chat.bash(command)
    assert asked(scene) == EXPECTED


def test_a_repository_that_git_ran_in_and_that_is_gone_leaves_items_unchecked_from_then_on(scene):
    scene.say("never_written")
    scene.chat.compact()
    scene.chat.bash("git -C ../library log")
    scene.say("never_written")
    scene.chat.compact()
    assert [scene.fates(compaction=number)["never_written"] for number in (1, 2)] == ["nowhere", "unchecked"]
    assert any("library" in warning for warning in scene.audit(repos=(scene.repo.path,)).warnings)


@pytest.mark.parametrize("state", ["checked out", "emptied", "not fetched"])
def test_a_submodule_is_searched_or_counted(scene, state):
    Repo(scene.folder / "library").commit(CODE)
    scene.repo.git("-c", "protocol.file.allow=always", "submodule", "add", scene.folder / "library", "vendor/library")
    scene.repo.commit({})
    if state == "emptied":
        scene.repo.git("submodule", "deinit", "--all")
    repos = (clone(scene),) if state == "not fetched" else ()
    assert (asked(scene, repos=repos) == EXPECTED) == (not repos)
    assert any("1 submodule" in warning for warning in scene.audit(repos=repos).warnings) == bool(repos)


def test_jujutsus_own_git_repository_is_searched(scene):
    scene.repo.commit(CODE)
    store = scene.note("shop/.jj/repo/store/git_target", "git").parent
    shutil.move(scene.repo.path / ".git", store / "git")
    assert asked(scene) == EXPECTED


def test_a_folder_under_other_version_control_is_unchecked(scene):
    scene.start(scene.note("plain/.hg/requires", "").parent.parent)
    assert set(asked(scene).values()) == {"unchecked"}


def test_the_current_folder_changes_nothing_once_the_sessions_repository_is_found(scene, monkeypatch):
    other = Repo(scene.folder / "other")
    other.commit({"lib/part.py": "never_written"})
    scene.chat.cwd = str(scene.folder / "gone")
    scene.chat.read("lib/part.py", "...")
    scene.say("never_written")
    expected = scene.audit()
    monkeypatch.chdir(other.path)
    assert scene.audit() == expected
