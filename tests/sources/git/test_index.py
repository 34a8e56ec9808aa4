"""The history index is only a cache: no state of it changes an answer."""

import json
import os
import shutil
import subprocess
import sys
from random import Random

import pytest

from compactaudit.audit.pipeline import audit_file
from compactaudit.model import Options
from compactaudit.sources.git import Repositories
from compactaudit.system.folders import cache_folder
from tests.builders import AFTER, BEFORE

NAMES = [f"cached_name_{number}" for number in range(12)]


@pytest.fixture
def scene(scene):
    scene.repo.commit({"a.py": NAMES[0]})
    scene.say(*NAMES)
    return scene


def held(scene):
    cached = scene.audit()
    assert cached == scene.audit(cached=False)
    return sorted(NAMES.index(item.text) for item in cached.items if item.fate == "git")


def forget_reflog(repo):
    repo.git("reflog", "expire", "--expire=all", "--all")


def write_history(repo, n_commits):
    stamp = int(BEFORE.timestamp())
    commits = "".join(
        f"commit refs/heads/long\ncommitter T <t@example.com> {stamp + n} +0000\ndata 2\nm\n"
        f"M 644 inline f{n % 7}\ndata <<END\n{NAMES[n * len(NAMES) // n_commits]} {n}\nEND\n"
        for n in range(n_commits)
    )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=commits.encode(), check=True)


def test_it_follows_new_commits_a_rebase_a_deleted_branch_and_gc(scene):
    repo = scene.repo
    assert held(scene) == [0]
    repo.git("switch", "-qc", "side")
    repo.commit({"b.py": NAMES[1]})
    assert held(scene) == [0, 1]
    repo.git("switch", "-q", "main")
    repo.commit({"c.py": NAMES[2]})
    repo.git("rebase", "-q", "main", "side")
    repo.git("switch", "-q", "main")
    forget_reflog(repo)
    assert held(scene) == [0, 1, 2]
    tip = repo.git("rev-parse", "side")
    repo.git("branch", "-D", "side")
    assert held(scene) == [0, 2]
    repo.git("branch", "side", tip)
    assert held(scene) == [0, 1, 2]
    repo.git("branch", "-D", "side")
    repo.git("gc", "-q", "--prune=now")
    assert held(scene) == [0, 2]


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_uncached_answers_agree_after_any_steps(scene, seed):
    random, repo = Random(seed), scene.repo
    for step in range(8):
        match random.randrange(5):
            case 0:
                repo.git("switch", "-qc", f"branch{step}", random.choice(["HEAD", scene.first_commit]))
            case 1:
                repo.git("reset", "-q", "--hard", scene.first_commit)
                forget_reflog(repo)
        # An older commit may arrive later, as it does with a fetch.
        when = random.choice([BEFORE, AFTER]).replace(minute=random.randrange(60))
        repo.commit({f"{random.randrange(3)}.py": " ".join(random.sample(NAMES, 2))}, when=when)
        assert scene.audit() == scene.audit(cached=False)


@pytest.mark.parametrize("damage", ["emptied", "junk", "cut", "a folder", "no folder"])
def test_a_broken_index_changes_nothing(scene, damage):
    expected = scene.audit()
    (file,) = cache_folder().glob("*.sqlite")
    data = file.read_bytes()
    file.unlink()
    if damage == "a folder":
        file.mkdir()
    elif damage == "no folder":
        shutil.rmtree(file.parent)
        file.parent.touch()
    else:
        file.write_bytes({"emptied": b"", "junk": b"junk" * 999, "cut": data[: len(data) // 2]}[damage])
    assert scene.audit() == expected


def test_a_changed_byte_changes_nothing(scene):
    expected = scene.audit()
    (file,) = cache_folder().glob("*.sqlite")
    data = file.read_bytes()
    commit = scene.repo.git("rev-parse", "HEAD").encode()
    blob = scene.repo.git("rev-parse", "HEAD:a.py").encode()
    for stored in (commit, blob, b"a.py", int(BEFORE.timestamp()).to_bytes(4)):
        assert stored in data
        file.write_bytes(data.replace(stored, bytes([stored[0] ^ 0x10]) + stored[1:]))
        assert scene.audit() == expected


def test_it_is_private_and_holds_no_text_of_any_file(scene):
    scene.audit()
    (file,) = cache_folder().glob("*.sqlite")
    assert NAMES[0].encode() not in file.read_bytes()
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


def test_indexing_resumes_after_an_interruption(scene):
    write_history(scene.repo, 700)
    told = []

    def progress(task, done, total):
        if task.startswith("Indexing"):
            told.append((done, total))
            if len(told) == 3:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        audit_file(scene.save(), Options(), progress)
    audit_file(scene.save(), Options(), progress)
    (done, total), (_, left) = told[2:4]
    assert 0 < left == total - done < total
    assert held(scene) == list(range(len(NAMES)))


def test_several_processes_share_it(scene):
    write_history(scene.repo, 700)
    command = [sys.executable, "-m", "compactaudit", "audit", scene.save(), "--format", "json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(3)]
    (output,) = {process.communicate()[0] for process in processes}
    assert json.loads(output)["audits"][0]["tally"]["name"]["git"] == len(NAMES)
    assert held(scene) == list(range(len(NAMES)))


def test_it_needs_no_shared_memory_and_an_open_one_does_not_block_an_update(scene):
    with Repositories() as opened:
        audit_file(scene.save(), Options(), repositories=opened)
        assert not [file for file in cache_folder().iterdir() if file.name.endswith(("-wal", "-shm"))]
        scene.repo.commit({"b.py": NAMES[1]})
        assert held(scene) == [0, 1]
        assert audit_file(scene.save(), Options(), repositories=opened)[0].tally.count("git") == 2
