"""The program as a process, in surroundings that it does not choose."""

import json
import os
import signal
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-m", "compactaudit"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, pipes and limits")


@pytest.fixture
def transcript(scene):
    scene.repo.commit({"größe.py": "größe_max = retry_budget"})
    scene.chat.user("Never translate 漢字 labels → keep them.")
    scene.say("größe_max", "размер_окна", "retry_budget", *(f"lost_name_{number}" for number in range(600)))
    return scene.save()


def started(*arguments, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*PROGRAM, *arguments], env=os.environ | variables, **pipes)


@pytest.mark.parametrize(
    "variables",
    [
        {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "TZ": "Pacific/Kiritimati"},
        {"PYTHONIOENCODING": "cp1252", "TZ": "America/St_Johns", "PYTHONHASHSEED": "1"},
    ],
    ids=["C locale", "cp1252"],
)
def test_the_locale_and_time_zone_change_nothing(transcript, run, variables):
    out, err = started("audit", transcript, "--format", "json", **variables).communicate()
    assert (out.decode(), err) == (run("audit", transcript, "--format", "json").out, b"")
    out, err = started("audit", transcript, **variables).communicate()
    assert (b"2026-03-02 09:04 UTC" in out, err) == (True, b"")


@posix_only
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_is_no_error(transcript, format):
    with started("audit", transcript, "--format", format, "--show", "nowhere") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("words", ["--help >/dev/full", "search retry >&-", "survey >&-"])
def test_output_that_cannot_be_written_gets_one_line(transcript, words):
    result = subprocess.run(["sh", "-c", f'exec "$@" {words}', "sh", *PROGRAM], capture_output=True, text=True)
    assert (result.returncode, result.stderr[:6], result.stderr.count("\n")) == (2, "error:", 1)


@posix_only
def test_ctrl_c_ends_it_quietly(tmp_path):
    os.mkfifo(pipe := tmp_path / "live.jsonl")
    with started("audit", pipe) as process, pipe.open("wb"):
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"", 130)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_a_line_past_the_limit_is_refused_within_a_memory_cap(tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.write(b'{"type": "user", "message": "')
        file.truncate(2 << 30)
    capped = ["sh", "-c", 'ulimit -v 700000 && exec "$@"', "sh", *PROGRAM, "audit", file.name]
    result = subprocess.run(capped, capture_output=True, text=True)
    assert (result.returncode, "128 MiB, which is the limit" in result.stderr) == (2, True)


@pytest.mark.parametrize("depth", [500, 5_000, 200_000])
def test_a_deeply_nested_record_costs_nothing_else(scene, run, depth):
    scene.chat.tool("Custom", {"value": "NESTED"})
    scene.say("retry_budget")
    path = scene.save()
    path.write_text(path.read_text().replace('"NESTED"', '[{"a":' * depth + "1" + "}]" * depth))
    result = run("audit", path, "--format", "json", "--scope", "all")
    assert [item["text"] for item in json.loads(result.out)["audits"][0]["items"]] == ["retry_budget"]


def test_a_plain_audit_imports_nothing_heavy(transcript, run):
    run("audit", transcript)
    _, err = started("audit", transcript, PYTHONPROFILEIMPORTTIME="1").communicate()
    imported = {line.rpartition("|")[2].strip() for line in err.decode().splitlines()}
    assert "orjson" in imported
    assert not imported & {"pandas", "numpy", "textual", "jinja2", "yaml"}
