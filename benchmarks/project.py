"""An invented project: its names, files, history and notes. Each is a function of a number, so the inputs agree."""

import subprocess
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

SESSIONS_START = datetime(2026, 3, 2, tzinfo=UTC)
NAMES_PER_COMMIT = 8
IN_NOTES, UNWRITTEN = 10_000_000, 20_000_000
"""Names are numbered. Those from 0 are in the history, and those from these numbers in the notes or nowhere."""

_N_WORDS = 3001
_FUNCTIONS_PER_FILE = 12
_HISTORY = (SESSIONS_START - timedelta(days=700), SESSIONS_START + timedelta(days=30))


@cache
def words() -> list[str]:
    """The project's vocabulary."""
    english = files("compactaudit.text").joinpath("english.txt").read_text(encoding="ascii").split()
    return Random(0).sample([word for word in english if 4 <= len(word) <= 8 and word.isalpha()], _N_WORDS)


def name(number: int) -> str:
    """An identifier that no other number gives."""
    # The multiplier shares no factor with the modulus, so this only shuffles.
    rest, third = divmod((number + 1) * 16_703_519_209 % _N_WORDS**3, _N_WORDS)
    parts = [words()[index] for index in (*divmod(rest, _N_WORDS), third)]
    return "_".join(parts) if number % 2 else parts[0] + parts[1].title() + parts[2].title()


def file_of(number: int) -> str:
    """The file that a committed name is written to. The project gains files as it ages."""
    pair = number // 4
    index = pair * 2_654_435_761 % 1_000_003 % (pair // 12 + 1)
    return f"src/{words()[index // 200]}/{words()[index // 10 % 20 + 100]}/{words()[index % _N_WORDS]}_{index % 7}.py"


def function(number: int) -> str:
    """The source of the function with this name."""
    a, b, c, d = (words()[(number * step + step // 2) % _N_WORDS] for step in (7, 131, 523, 1009))
    return (
        f'def {name(number)}({a}, {b}_{c}=None):\n    """Return the {d} of each {a} that has a {c}."""\n'
        f"    if not {a}:\n        raise ValueError('no {a} for the {d}')\n"
        f"    {d}_list = [{name(max(number - 3, 0))}(each) for each in {a}.{b}]\n"
        f"    return sorted({d}_list, key={b}_{c})[:{number % 97}]\n\n\n"
    )


def write_repository(folder: Path, n_commits: int) -> None:
    """A history in which each commit adds functions to two files, and old functions are deleted as files grow."""
    contents: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_FUNCTIONS_PER_FILE))

    def commits() -> Iterator[tuple[str, dict[str, str]]]:
        for first in range(0, n_commits * NAMES_PER_COMMIT, NAMES_PER_COMMIT):
            numbers = range(first, first + NAMES_PER_COMMIT)
            for number in numbers:
                contents[file_of(number)].append(function(number))
            changed = {path: "".join(contents[path]) for path in map(file_of, numbers[::4])}
            guide = {} if first else {"CLAUDE.md": "# Working here\n\nRun `make test` before each commit.\n"}
            yield f"Add {name(first)} and its helpers", changed | guide

    _import(folder, commits(), n_commits)


def write_notes(folder: Path, n_notes: int) -> None:
    """Notes of one fact each, committed before the sessions."""

    def note(number: int) -> tuple[str, str]:
        subject, rng = name(IN_NOTES + number), Random(number)
        body = " ".join(rng.choices(words(), k=60))
        text = f"---\ndescription: What {subject} is for\n---\nWe keep `{subject}` apart.\n\nWhy: {body}.\n"
        return f"memory/decision_{number}_{rng.choice(words())}.md", text

    batches = [dict(map(note, range(first, min(first + 10, n_notes)))) for first in range(0, n_notes, 10)]
    _import(folder, (("Write notes", batch) for batch in batches), 2 * len(batches))
    subprocess.run(["git", "-C", folder, "reset", "-q", "--hard"], check=True)


def _import(folder: Path, commits: Iterable[tuple[str, dict[str, str]]], n_slots: int) -> None:
    """Make a repository whose commits are spaced as `n_slots` would be over the project's life."""
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    start, end = (time.timestamp() for time in _HISTORY)
    with subprocess.Popen(["git", "-C", folder, "fast-import", "--quiet"], stdin=subprocess.PIPE) as git:
        assert git.stdin
        for number, (message, changed) in enumerate(commits):
            time = int(start + (end - start) * number / n_slots)
            parts = [f"commit refs/heads/main\ncommitter Benchmark <benchmark@example.com> {time} +0000\n"]
            parts.append(f"data {len(message)}\n{message}\n")
            parts += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in changed.items()]
            git.stdin.write("".join(parts).encode("ascii"))
    if git.returncode:
        raise subprocess.CalledProcessError(git.returncode, git.args)
