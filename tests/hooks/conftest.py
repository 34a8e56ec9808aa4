import io
import sys

import pytest

from tests.hooks.session import OTHER_RULE, RULE, Session


@pytest.fixture
def answer(run, monkeypatch):
    """Answer a hook in this process."""

    def answer(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        result = run("hook")
        assert (result.code, result.err) == (0, "")
        return result.out

    return answer


@pytest.fixture
def session(home, answer):
    return Session(home / ".claude", answer).says(RULE, OTHER_RULE)
