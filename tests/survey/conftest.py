import json
from datetime import timedelta
from itertools import count

import pytest

from tests.builders import Chat, Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"cart.py": "held_in_git = 1\n"})
    return repo


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "sessions"


@pytest.fixture
def chat(repo):
    """Makes sessions a day apart. Each names one thing that is kept, one that git holds, and some held nowhere."""
    numbers = count()

    def chat(n_lost=1, cwd=repo.path, **metadata):
        number = next(numbers)
        made = Chat(cwd, f"{number:08}-aaaa")
        made.now += timedelta(days=number)
        made.user("Hello there, walrus.")
        names = ["kept_name", "held_in_git", *(f"lost_name_{letter}" for letter in "abcdefgh"[:n_lost])]
        made.assistant(f"We have {', '.join(f'`{name}`' for name in names)} here.")
        made.compact("We talked about `kept_name`.", **metadata)
        return made

    return chat


@pytest.fixture
def survey(run):
    def survey(*arguments):
        result = run("survey", *arguments, "--format", "json")
        assert result.code == 0, result.err
        return json.loads(result.out)

    return survey
