import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from compactaudit.api import audit_session
from compactaudit.model import Basis, Fate, Kind, Survival
from compactaudit.system.folders import data_folder
from tests.review.made import FINDING, PROPOSAL, RULE, SUMMARY, point, statements

FORMAT_1 = Path(__file__).parent / "format1"
POINTS = [
    point(2, RULE, "rule", survival="kept", worth=2),
    point(3, FINDING, worth=2, note="INVENTED"),
    point(4, PROPOSAL, "decision", "overruled", worth=0),
]


@pytest.fixture
def program(tmp_path):
    """The command line that runs some Python in the place of a model."""

    def program(source):
        script = tmp_path / "model.py"
        script.write_text(f"import sys, time\n{source}\n", encoding="utf-8")
        return f'"{sys.executable}" "{script}"'

    return program


def stored():
    return {path: path.read_bytes() for path in data_folder().glob("reviews/*")}


def test_a_note_does_not_take_a_commands_argument_for_a_reply(run, scene, tmp_path):
    scene.chat.assistant(FINDING)
    line = len(scene.chat.records)
    scene.chat.command("rename", "two-lines")
    path = scene.save()
    answer = tmp_path / "answer.json"
    answer.write_text(json.dumps([point(line, FINDING, worth=2)]), encoding="utf-8")
    run("review", path, "--import", answer)
    run("rescue", path, "--to", tmp_path / "written")
    [note] = (tmp_path / "written" / "memory").iterdir()
    assert "two-lines" not in note.read_text(encoding="utf-8")


def test_bare_it_prints_the_masked_packet_and_stores_nothing(run, transcript):
    code, packet, _ = run("review", transcript)
    assert (code, data_folder().exists()) == (0, False)
    assert f"[line 2, user]\n{RULE}" in packet
    assert packet.endswith(f"{SUMMARY}\n")
    assert "ghp_a1" not in packet
    assert "Only a tool" not in packet


def test_an_imported_review_becomes_the_statements(review, transcript):
    result = review(POINTS)
    assert "2 standing points, 1 of them lost by the summary, and 1 overruled point (model-labelled)" in result.out
    found = statements(transcript)
    assert {text: (item.kind, item.fate, item.basis) for text, item in found.items()} == {
        RULE: (Kind.RULE, Fate.KEPT, Basis.REVIEW),
        FINDING: (Kind.FINDING, Fate.NOWHERE, Basis.REVIEW),
    }
    assert audit_session(transcript)[0].reviewed
    [(path, data)] = stored().items()
    assert b"INVENTED" not in data
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600


def test_with_gives_the_packet_to_a_program(run, transcript, program):
    source = f"assert {FINDING!r} in sys.stdin.read()\nprint({json.dumps(POINTS)!r})"
    assert run("review", transcript, "--with", program(source)).code == 0
    assert statements(transcript)[FINDING].basis is Basis.REVIEW


@pytest.mark.parametrize(
    "source",
    [
        f"print({json.dumps(POINTS[:1])!r}); sys.exit(3)",
        "print('INVENTED')",
        "print('[]')",
        "sys.stdout.buffer.write(sys.stdin.buffer.read())",
        f"print({json.dumps([point(3, 'INVENTED words.')])!r})",
        "sys.stderr.close(); print('INVENTED' * 200_000)",
    ],
    ids=["fails", "prose", "no points", "echoes", "no real quote", "too long"],
)
def test_a_bad_answer_leaves_the_earlier_review(run, review, transcript, program, source):
    review(POINTS)
    before = stored()
    code, out, err = run("review", transcript, "--with", program(source))
    assert (code, out, stored()) == (2, "", before)
    assert "INVENTED" not in err


def test_an_answer_whose_quotes_all_fail_is_no_all_clear(review, transcript):
    assert review([point(3, "Nobody said this.")]).code == 2
    assert not audit_session(transcript)[0].reviewed


def test_every_later_audit_says_that_a_possible_loss_was_left_out(review, transcript):
    assert "quote 1 is not on line 3" in review([POINTS[0], point(3, "Nobody said this.")]).err
    assert any("The review is incomplete" in warning for warning in audit_session(transcript)[0].warnings)


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
def test_ctrl_c_leaves_the_earlier_review(review, transcript, program):
    review(POINTS)
    before = stored()
    waiting = program("print('started', file=sys.stderr, flush=True); time.sleep(60)")
    arguments = [sys.executable, "-m", "compactaudit", "review", transcript, "--with", waiting]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True) as process:
        next(line for line in process.stderr if b"started" in line)
        os.killpg(process.pid, signal.SIGINT)
    assert (process.returncode, stored()) == (130, before)


def test_forget(run, review, transcript):
    review(POINTS)
    assert run("review", transcript, "--forget").out == "Deleted 1 review.\n"
    assert not audit_session(transcript)[0].reviewed


def test_a_review_is_of_one_summary(review, transcript, tmp_path):
    other = tmp_path / "summary.txt"
    other.write_text("Nothing much.")
    review(POINTS)
    assert all(item.basis is not Basis.REVIEW for item in statements(transcript, summary=other).values())
    review([point(2, RULE, "rule")], "--summary", other)
    assert statements(transcript, summary=other)[RULE].basis is Basis.REVIEW
    assert statements(transcript)[RULE].fate is Fate.KEPT


@pytest.mark.parametrize("content", ["{", '{"format": 99}', '{"format": 1, "unchecked": 0, "points": [{}]}'])
def test_a_review_that_cannot_be_read_is_left_out_with_a_warning(review, transcript, content):
    review(POINTS)
    next(iter(stored())).write_text(content)
    [audit] = audit_session(transcript)
    assert not audit.reviewed
    assert any("The review is left out" in warning for warning in audit.warnings)


@pytest.mark.parametrize("arguments", [["--import", "none.json"], ["--with", " "], ["--with", "x", "--forget"]])
def test_bad_usage_is_one_line(run, transcript, arguments):
    code, out, err = run("review", transcript, *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_a_review_of_format_1_still_applies():
    """The files in format1/ are never remade: they stand for reviews that users already have."""
    shutil.copytree(FORMAT_1 / "reviews", data_folder() / "reviews")
    found = statements(FORMAT_1 / "chat.jsonl")
    assert {text: item.survival for text, item in found.items()} == {
        RULE: Survival.VERBATIM,
        FINDING: Survival.WEAKENED,
    }
