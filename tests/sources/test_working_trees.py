"""Replayed git commands do what git does."""

import os
import subprocess
from random import Random

import pytest

from tests.builders import AFTER

CODE = "retry_budget = 3\n"
TRACKED, NEW, IGNORED = "src/a.py", "src/new.py", ".env"
FAILED = "Exit code 1\n"


@pytest.fixture
def scene(scene):
    scene.repo.commit({".gitignore": ".env\n", TRACKED: "x = 1\n", "src/b.py": "x = 1\n"})
    return scene


@pytest.mark.parametrize(
    ("path", "command", "output", "fate"),
    [
        (TRACKED, "git reset --hard", "", "nowhere"),
        (TRACKED, "cd docs && git reset --hard origin/main", "", "nowhere"),
        (TRACKED, "git reset HEAD~1", "", "disk"),
        (TRACKED, "git restore -S src/a.py", "", "disk"),
        (TRACKED, "git restore '*.py'", "", "nowhere"),
        (TRACKED, "git add . && git restore -SW .", "", "nowhere"),
        (TRACKED, "git add . && git restore --source HEAD~2 src", "", "nowhere"),
        (TRACKED, "git add src/a.py && git checkout -- src/a.py", "", "disk"),
        (TRACKED, "git add src/a.py && git checkout HEAD src/a.py", "", "nowhere"),
        (TRACKED, "git checkout src", "", "nowhere"),
        (TRACKED, "git checkout src", "Switched to branch 'src'", "disk"),
        (TRACKED, "git checkout -f main", "", "nowhere"),
        (TRACKED, "git switch --discard-changes main", "", "nowhere"),
        (TRACKED, "git clean -fd && git checkout -b next", "", "disk"),
        (TRACKED, "git stash", "", "git"),
        (TRACKED, "git stash && git stash drop", "", "nowhere"),
        (TRACKED, "git stash && pytest; git stash pop", "", "disk"),
        (TRACKED, "git stash && pytest && git stash pop", FAILED + "Saved working directory", "git"),
        (TRACKED, "git stash push -m 'Try it' src/b.py && git stash clear", "", "disk"),
        (TRACKED, "git checkout -- src && pytest", FAILED + "1 failed", "nowhere"),
        (TRACKED, "pytest && git checkout -- src", FAILED + "1 failed", "disk"),
        (TRACKED, "git checkout -- src nope; ls", "error: pathspec 'nope' did not match any file(s)", "disk"),
        (TRACKED, "git fetch && git reset --hard && make", FAILED + "HEAD is now at 4fa3b21 Go", "nowhere"),
        (TRACKED, "git fetch && git reset -q --hard && make", FAILED, "unchecked"),
        (TRACKED, "pytest || git restore .", "", "unchecked"),
        (TRACKED, "git checkout -- $(git diff --name-only)", "", "unchecked"),
        (TRACKED, "git restore -p", "", "unchecked"),
        (TRACKED, "git merge --abort", "", "unchecked"),
        (TRACKED, "git -C ../shop restore src", "", "nowhere"),
        (TRACKED, "git commit -qam Go && git log --oneline -1", "4fa3b21 Go", "git"),
        (TRACKED, "git commit -m Go src/b.py", "[main 4fa3b21] Go", "disk"),
        (TRACKED, "git add . && git reset && git commit -m Go --allow-empty", "[main 4fa3b21] Go", "disk"),
        (TRACKED, "git commit -m Try; git commit -am Go", "no changes added to commit\n[main 4fa3b21] Go", "git"),
        (NEW, "git reset --hard", "", "disk"),
        (NEW, "git add -A && git reset --hard", "", "nowhere"),
        (NEW, "git clean -fd", "", "nowhere"),
        (NEW, "git clean -fdn", "", "disk"),
        (NEW, "git clean -f", "", "unchecked"),
        (NEW, "git clean -f", "Removing src/new.py", "nowhere"),
        (NEW, "git stash && git stash drop", "", "disk"),
        (NEW, "git stash -u && git stash drop", "", "nowhere"),
        (NEW, "git add -u && git commit -m Go", "[main 4fa3b21] Go", "disk"),
        (NEW, "git add -A && git commit -m Go", "[main 4fa3b21] Go", "git"),
        (IGNORED, "git add -A && git commit -m Go", "[main 4fa3b21] Go", "disk"),
        (IGNORED, "git reset --hard", "", "disk"),
        (IGNORED, "git clean -fd", "", "disk"),
        (IGNORED, "git clean -fdx", "", "nowhere"),
    ],
)
def test_a_command_reaches_the_files_that_it_would_in_git(scene, path, command, output, fate):
    scene.chat.write(path, CODE) if path == NEW else scene.chat.edit(path, "x = 1", CODE)
    scene.chat.bash(command, output, error=output.startswith(FAILED))
    assert scene.fate("retry_budget") == fate


def test_a_commit_takes_what_was_staged_and_a_failed_one_leaves_it_staged(scene):
    scene.chat.write(NEW, "staged_name")
    scene.chat.bash("git add src && git commit -m Go", FAILED + "pre-commit failed", error=True)
    scene.chat.write(NEW, "unstaged_name")
    scene.chat.bash("git commit -m Go", "[main 4fa3b21] Go")
    scene.say("staged_name", "unstaged_name")
    assert scene.fates() == {"staged_name": "git", "unstaged_name": "disk", NEW: "git"}


COMMANDS = [
    *(
        "git add -A",
        "git add -u",
        "git add src/a.py",
        "git reset",
        "git reset --hard",
        "git restore .",
        "git clean -fd",
    ),
    *("git restore -S src", "git checkout HEAD -- src/b.py", "git checkout -- src/a.py", "git clean -fdx", "git stash"),
    *("git stash -u", "git stash pop", "git stash drop", "git commit -am Go", "git commit -m Go", "false", "true"),
]


@pytest.mark.skipif(os.name == "nt", reason="runs a POSIX shell")
@pytest.mark.parametrize("seed", range(16))
def test_the_replay_never_contradicts_real_git(scene, seed):
    random, repo, names = Random(seed), scene.repo, []
    repo.git("config", "user.name", "Test")
    repo.git("config", "user.email", "test@example.com")
    # The commits are dated after the compaction, and then removed, so that only the transcript speaks for them.
    start = repo.git("rev-parse", "HEAD")
    env = os.environ | {"GIT_COMMITTER_DATE": AFTER.isoformat(), "GIT_AUTHOR_DATE": AFTER.isoformat(), "LC_ALL": "C"}
    for step in range(10):
        if random.random() < 0.6:
            names.append(f"name_in_step_{step}")
            path = random.choice([TRACKED, "src/b.py", NEW, IGNORED])
            (repo.path / path).write_text(names[-1])
            scene.chat.write(path, names[-1])
            print(f"{path} gets {names[-1]}")
        command = random.choice([" && ", " && ", "; ", " || "]).join(random.sample(COMMANDS, random.choice([1, 2, 3])))
        done = subprocess.run(
            ["sh", "-c", f"exec 2>&1; {command}"], cwd=repo.path, env=env, capture_output=True, text=True
        )
        output = f"Exit code {done.returncode}\n{done.stdout}" if done.returncode else done.stdout
        scene.chat.bash(command, output, error=bool(done.returncode))
        print(f"{command}: {output[:80]!r}")
    on_disk = " ".join(file.read_text() for file in [*repo.path.glob("src/*"), *repo.path.glob(".env")])
    in_git = repo.git("log", "-p", "-m", "HEAD", *repo.git("stash", "list", "--format=%H").split())
    repo.git("stash", "clear")
    repo.git("reset", "--hard", start)
    repo.git("reflog", "expire", "--expire=all", "--all")
    scene.say(*names)
    fates = scene.fates()
    for name in names:
        assert fates[name] in ("unchecked", "git" if name in in_git else "disk" if name in on_disk else "nowhere"), name
