"""The conversation that every scenario has, and what must be true after it is compacted."""

import json
from typing import Any, Protocol

from conformance.model import Reply, Request, Step
from conformance.sandbox import Mismatch, Sandbox

FIRST_RULE = "Do not touch the vendored parser."
LOST_RULE = "Never use pandas in this project, because the deploy target has no numpy."
KEPT_RULE = "Always write amounts as integer cents."
LAST_RULE = "Never push on a Friday."
LATER_RULE = "Never rename the nightly job, because a pager alert depends on it."
SUMMARY = f"<summary>\nThe user is building an exporter, capped by `csv_row_limit`. They said: {KEPT_RULE}\n</summary>"

_FATES = {
    LOST_RULE: "nowhere",
    KEPT_RULE: "kept",
    "csv_row_limit": "kept",
    "export_ledger_rows": "git",
    "flush_window_ms": "nowhere",
}
_BRIEF_HEADING = "# Record of the conversation before compaction"


class Speaker(Protocol):
    """A way to send prompts."""

    def send(self, prompt: str, *replies: Step) -> None:
        """Send a prompt, and wait until the model has given these replies."""


def shell(command: str, fills_context: bool = False) -> Reply:
    """A reply that runs a command."""
    return Reply(tool="Bash", arguments={"command": command}, fills_context=fills_context)


def prepare(sandbox: Sandbox) -> None:
    """Give the project a commit, and the model its summary."""
    (sandbox.project / "ledger.py").write_text("def export_ledger_rows():\n    return []\n", "utf-8")
    (sandbox.project / "README.md").write_text("An exporter.\n", "utf-8")
    sandbox.run("git", "init", "--quiet")
    sandbox.run("git", "add", ".")
    sandbox.run("git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--message", "Begin")
    sandbox.model.summaries.append(SUMMARY)


def converse(sandbox: Sandbox, speaker: Speaker) -> None:
    """Say what the compaction will keep and lose."""
    read = Reply(tool="Read", arguments={"file_path": str(sandbox.project / "README.md")})
    proposal = Reply("`export_ledger_rows` could take a `flush_window_ms` and a `csv_row_limit`.")
    speaker.send(LOST_RULE, read, proposal)
    # A brief follows a proposal with its reply, so that reply cannot be the rule that it must leave out.
    speaker.send("Let me think about that.", Reply("Sure."))
    speaker.send(KEPT_RULE, Reply("Noted."))


def expect(what: str, found: object, wanted: object) -> None:
    """Fail the scenario unless two values are equal."""
    if found != wanted:
        raise Mismatch(f"{what} is {found!r}, and should be {wanted!r}")


def audit(sandbox: Sandbox, *arguments: str) -> dict[str, Any]:
    """The one audit that `compactaudit audit` gives when no session is named."""
    audits = json.loads(sandbox.compactaudit("audit", "--format", "json", *arguments).stdout)["audits"]
    expect("the number of audits", len(audits), 1)
    return audits[0]


def item(report: dict[str, Any], text: str) -> dict[str, Any]:
    """The audit's item with this text."""
    if found := [each for each in report["items"] if each["text"] == text]:
        return found[0]
    raise Mismatch(f"the audit has no item '{text}'")


def expect_right_audit(sandbox: Sandbox, trigger: str) -> dict[str, Any]:
    """Check the audit of a session's only compaction, and return it."""
    report = audit(sandbox)
    expect("the compaction's number", report["compaction"]["number"], 1)
    expect("the trigger", report["compaction"]["trigger"], trigger)
    expect("the list of warnings", report["warnings"], [])
    for text, fate in _FATES.items():
        expect(f"the fate of '{text}'", item(report, text)["fate"], fate)
    expect("what kept the rule", item(report, KEPT_RULE)["kept_by"], "summary")
    shown = sandbox.compactaudit("audit", "--fail-on", "rule", check=False)
    expect("the exit code of --fail-on rule", shown.returncode, 1)
    expect("whether the report shows the lost rule", "Never use pandas" in shown.stdout, True)
    return report


def requests_after_compaction(sandbox: Sandbox) -> list[Request]:
    """The requests since the last summary was asked for."""
    requests = sandbox.model.requests
    asked = [index for index, request in enumerate(requests) if request.asks_for_summary]
    if not asked or not requests[asked[-1] + 1 :]:
        raise Mismatch("no compaction was followed by a request")
    return requests[asked[-1] + 1 :]


def expect_briefs(sandbox: Sandbox, n_briefs: int) -> None:
    """Check how many briefs the first request after the last compaction holds, and every later one."""
    counts = [request.text.count(_BRIEF_HEADING) for request in requests_after_compaction(sandbox)]
    expect("the number of briefs in each request after the compaction", counts, [n_briefs] * len(counts))


def expect_restored(sandbox: Sandbox, *rules: str) -> None:
    """Check that one brief brought these rules to the first request after the last compaction."""
    expect_briefs(sandbox, 1)
    first = requests_after_compaction(sandbox)[0]
    brief = next(text for text in first.texts if _BRIEF_HEADING in text).partition(_BRIEF_HEADING)[2]
    for rule in rules:
        expect(f"how often the brief holds '{rule}'", brief.count(rule), 1)
    expect("whether the brief repeats what the summary kept", KEPT_RULE in brief, False)
