"""Claude Code in a terminal, which is the only place where part of a conversation can be summarised."""

import time
from collections.abc import Callable

from conformance.model import Step
from conformance.sandbox import API_KEY, PATIENCE_SECONDS, Mismatch, Sandbox

_POINTER = "❯"
_BUSY = "esc to interrupt"
_SETTLE_SECONDS = 0.3


class Terminal:
    """An interactive session, in a tmux server that ends with the sandbox."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._command = ("tmux", "-u", "-f", "/dev/null", "-S", sandbox.folder / "tmp" / "tmux")
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]]},
            "projects": {str(sandbox.project): {"hasTrustDialogAccepted": True}},
        }
        sandbox.write_json(sandbox.config / ".claude.json", answered)
        self._tmux("new-session", "-d", "-x", "160", "-y", "70", str(sandbox.program), "--session-id", sandbox.session)
        sandbox.callback(sandbox.run, *self._command, "kill-server", check=False)
        self.wait_for(_POINTER)

    def send(self, prompt: str, *replies: Step) -> None:
        """Type a prompt, and wait until the model has given these replies."""
        script = self._sandbox.model.script
        script.extend(replies)
        self._enter(prompt)
        self._wait(lambda: not script, f"the replies to '{prompt}'")
        self._wait(lambda: _BUSY not in self._screen(), "the turn to end")

    def summarise(self, option: str, prompts_back: int) -> None:
        """Pick an earlier prompt in the rewind menu, and one of the options that summarise."""
        self._enter("/rewind")
        self.wait_for("(current)")
        for _ in range(prompts_back):
            self._press("Up")
        self._press("Enter")
        self.wait_for(option)

        def step_to_option() -> bool:
            if any(_POINTER in line and option in line for line in self._screen().splitlines()):
                return True
            self._press("Down")
            return False

        self._wait(step_to_option, f"the option '{option}'")
        self._press("Enter")
        self.wait_for("Summarized conversation")
        self._press("C-u")  # The prompt that was picked is put back for editing.

    def leave(self) -> None:
        """End the session, and wait until it has written its transcript."""
        self._enter("/exit")
        self._wait(lambda: bool(self._sandbox.run(*self._command, "has-session", check=False).returncode), "the exit")

    def wait_for(self, text: str) -> None:
        """Wait until the screen shows a text."""
        self._wait(lambda: text in self._screen(), f"'{text}' on the screen")

    def _enter(self, text: str) -> None:
        self._tmux("send-keys", "-l", text)
        self.wait_for(text)
        self._press("Enter")

    def _press(self, key: str) -> None:
        self._tmux("send-keys", key)
        time.sleep(_SETTLE_SECONDS)

    def _wait(self, has_happened: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS / 2
        while not has_happened():
            if time.monotonic() > deadline:
                raise Mismatch(f"waited in vain for {what}:\n{self._screen().strip()}")
            time.sleep(0.1)
        time.sleep(_SETTLE_SECONDS)

    def _screen(self) -> str:
        return self._tmux("capture-pane", "-p", "-J")

    def _tmux(self, *arguments: str) -> str:
        return self._sandbox.run(*self._command, *arguments).stdout
