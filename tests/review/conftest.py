import json

import pytest

from tests.review.made import talk


@pytest.fixture
def chat(scene):
    return talk(scene.chat)


@pytest.fixture
def transcript(scene, chat):
    return scene.save()


@pytest.fixture
def review(run, transcript, tmp_path):
    """Import an answer, given as its points or as its text."""

    def review(answer, *options):
        file = tmp_path / "answer.json"
        file.write_text(answer if isinstance(answer, str) else json.dumps(answer), encoding="utf-8")
        return run("review", transcript, "--import", file, *options)

    return review
