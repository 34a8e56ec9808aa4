"""Drives the real program through a real terminal."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import pytest

from compactaudit.labelling.store import store_path

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")

PATIENCE_SECONDS = 120
SECRET = "sk-ant-api03-Zq8abcdefghijklmnop"


class Terminal:
    """An 80x24 terminal on a tmux server of its own."""

    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self.socket, "-f", os.devnull, *arguments]
        return subprocess.run(command, capture_output=True, check=check, encoding="utf-8").stdout

    def start(self, *arguments):
        self.name = f"run{time.monotonic_ns()}"
        program = shlex.join([sys.executable, "-m", "compactaudit", *map(str, arguments)])
        script = f"sh -c 'echo $$ > pid; exec \"$@\"' - {program}; echo exit=$?; read line"
        self.tmux("new-session", "-d", "-s", self.name, "-x", "80", "-y", "24", "sh", "-c", script)

    def press(self, *keys):
        self.tmux("send-keys", "-t", self.name, *keys)

    def wait_for(self, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wanted not in (screen := self.tmux("capture-pane", "-p", "-t", self.name)):
            assert time.monotonic() < deadline and "exit=" not in screen, f"No '{wanted}' in:\n{screen}"
            time.sleep(0.05)
        return screen

    def kill(self):
        with open("pid") as file:
            os.kill(int(file.read()), signal.SIGKILL)
        self.wait_for("exit=137")


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("PYTHONUTF8", "1")
    # A socket's path must be short, and pytest's own folders are not.
    with TemporaryDirectory() as folder:
        terminal = Terminal(os.path.join(folder, "tmux"))
        yield terminal
        terminal.tmux("kill-server", check=False)


def test_a_run_killed_halfway_resumes_with_nothing_lost(terminal, transcript, items, labels):
    order = [text for text, item in items(transcript).items() if item["fate"] == "nowhere"]
    terminal.start("label", transcript)
    terminal.wait_for("0 of 6 labelled")
    terminal.press("c", "weighed and dropped", "Enter", "d", "n", "r")
    terminal.wait_for("3 of 6 labelled")
    terminal.kill()
    assert labels(transcript) == dict(zip(order, ["deliberation", "noise", "recoverable"], strict=False))
    assert items(transcript)[order[0]]["comment"] == "weighed and dropped"

    terminal.start("label", transcript)
    terminal.wait_for("Resumed: 3 of 6 labelled")
    terminal.wait_for(f">· {order[3]}")
    terminal.press("i", "*", "a")
    terminal.wait_for("All done")
    terminal.press("q")
    assert "6 of 6 labelled. Gone for good: 2 names." in terminal.wait_for("exit=0")
    assert [labels(transcript)[text] for text in order[3:]] == ["instruction", "artefact", "artefact"]


def test_a_missed_item_is_added_and_hostile_text_is_inert_without_colour(terminal, chat, tmp_path, labels, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    chat.assistant(f"The purple lantern idea: [/bold] <script> \x1b]2;taken\x07\x1b[2J {SECRET} and `odd_name` too.")
    chat.compact()
    transcript = chat.save(tmp_path / "chat.jsonl")
    terminal.start("label", transcript)
    terminal.wait_for("q quit")
    terminal.press("+", "never said here", "Enter")
    terminal.wait_for("Not said before this compaction")
    terminal.press("+", "purple lantern", "Enter")
    terminal.wait_for("Added: purple lantern is held nowhere")
    terminal.press("d", "/", "odd_name", "Enter", "n", "v")
    terminal.wait_for("In full")
    terminal.wait_for("[/bold] <script> ␛]2;taken␇␛[2J [masked]")
    assert "taken" not in terminal.tmux("display-message", "-p", "-t", terminal.name, "#{pane_title}")
    assert "\x1b[3" not in terminal.tmux("capture-pane", "-e", "-p", "-t", terminal.name).replace("\x1b[39m", "")
    assert labels(transcript) == {"purple lantern": "deliberation", "odd_name": "noise"}
    assert b"abcdefghijklmnop" not in store_path().read_bytes()
