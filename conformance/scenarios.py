"""Each kind of compaction, audited without the hooks and restored with them."""

import json
import re
from collections.abc import Callable
from functools import partial

from conformance import story
from conformance.model import SUBAGENT_TASK, Reply, Request
from conformance.sandbox import Mismatch, Sandbox
from conformance.story import FIRST_RULE, LAST_RULE, LATER_RULE, LOST_RULE, expect, shell
from conformance.terminal import Terminal

Scenario = Callable[[Sandbox], None]

_DONE = Reply("Done.")


def _manual(sandbox: Sandbox) -> None:
    story.converse(sandbox, sandbox)
    sandbox.send("Thanks.", _DONE)
    sandbox.send("/compact")
    sandbox.send("Go on.", shell("true"), _DONE)


def _automatic(sandbox: Sandbox) -> None:
    story.converse(sandbox, sandbox)
    sandbox.send("Run the checks.", shell("true"), shell("true", fills_context=True), shell("true"), _DONE)


def _at_prompt(sandbox: Sandbox) -> None:
    story.converse(sandbox, sandbox)
    sandbox.send("Thanks.", Reply("Done.", fills_context=True))
    sandbox.send("Go on.", shell("true"), _DONE)


def _too_long(sandbox: Sandbox) -> None:
    story.converse(sandbox, sandbox)
    sandbox.send("Run the checks.", shell("true"), shell("true"), Reply(too_long=True), shell("true"), _DONE)


def _twice(sandbox: Sandbox) -> None:
    _automatic(sandbox)
    sandbox.send(LATER_RULE, _DONE)
    sandbox.send("Thanks.", _DONE)
    sandbox.send("/compact")
    sandbox.send("Go on.", _DONE)


def _partial(sandbox: Sandbox, option: str, prompts_back: int, notice: str = "") -> None:
    terminal = Terminal(sandbox)
    terminal.send(FIRST_RULE, _DONE)
    story.converse(sandbox, terminal)
    terminal.send(LAST_RULE, _DONE)
    terminal.summarise(option, prompts_back)
    terminal.wait_for(notice)
    terminal.send("Go on.", _DONE)
    terminal.leave()


_from_here = partial(_partial, option="Summarize from here", prompts_back=4)
_up_to_here = partial(_partial, option="Summarize up to here", prompts_back=1)


def _audited(compact: Scenario, trigger: str, preserved: str = "") -> Scenario:
    def scenario(sandbox: Sandbox) -> None:
        story.prepare(sandbox)
        compact(sandbox)
        arrived = LOST_RULE in story.requests_after_compaction(sandbox)[0].text
        expect("whether the rule survived without the hooks", arrived, False)
        report = story.expect_right_audit(sandbox, trigger)
        if preserved:
            expect(f"what kept '{preserved}'", story.item(report, preserved)["kept_by"], "preserved")

    return scenario


def _restored(compact: Scenario, *more_rules: str) -> Scenario:
    def scenario(sandbox: Sandbox) -> None:
        story.prepare(sandbox)
        sandbox.compactaudit("install")
        compact(sandbox)
        story.expect_restored(sandbox, LOST_RULE, *more_rules)
        lost = story.item(story.audit(sandbox), (LOST_RULE, *more_rules)[-1])
        expect("what a later audit says kept the rule", (lost["kept_by"], lost.get("restored")), ("attachment", True))
        expect("whether the check tells of it", "Restored" in sandbox.compactaudit("install", "--check").stdout, True)

    return scenario


def _audit_twice(sandbox: Sandbox) -> None:
    story.prepare(sandbox)
    _twice(sandbox)
    last = story.audit(sandbox)
    expect("the last compaction's number", last["compaction"]["number"], 2)
    expect("the fate of the later rule", story.item(last, LATER_RULE)["fate"], "nowhere")
    first = story.audit(sandbox, "--compaction", "1")
    expect("the fate of the first rule", story.item(first, LOST_RULE)["fate"], "nowhere")


def _retried_summary(sandbox: Sandbox) -> None:
    sandbox.model.summaries.appendleft(f"I cannot summarise this. The user said: {LOST_RULE}")
    _manual(sandbox)
    expect("the number of summaries asked for", sum(each.asks_for_summary for each in sandbox.model.requests), 2)


def _as_named_agent(sandbox: Sandbox) -> None:
    sandbox.flags += ["--agents", json.dumps({"clerk": {"description": "Clerk", "prompt": "Keep the books."}})]
    sandbox.flags += ["--agent", "clerk"]
    _automatic(sandbox)


def _installed_twice(sandbox: Sandbox) -> None:
    sandbox.compactaudit("install", "--project")
    # Claude Code runs two equal hooks once, so one is made to differ, as those of two copies of the program do.
    settings = sandbox.project / ".claude" / "settings.local.json"
    settings.write_text(settings.read_text("utf-8").replace('"-E"', '"-E", "-B"'), "utf-8")
    _automatic(sandbox)


def _subagent(sandbox: Sandbox, in_background: bool) -> None:
    story.prepare(sandbox)
    sandbox.compactaudit("install")
    story.converse(sandbox, sandbox)
    # The task is in the summary, so that the subagent is known after its compaction too.
    sandbox.model.summaries.appendleft(f"<summary>{SUBAGENT_TASK}</summary>")
    sandbox.model.subagent_script += [shell("true"), shell("true", fills_context=True), shell("true"), _DONE]
    task = {"description": "Look", "prompt": SUBAGENT_TASK, "subagent_type": "general-purpose"}
    sandbox.send("Delegate.", Reply(tool="Agent", arguments={**task, "run_in_background": in_background}), _DONE)
    expect("the number of the subagent's replies left", len(sandbox.model.subagent_script), 0)
    sandbox.send("Thanks.", _DONE)
    story.expect_briefs(sandbox, 0)
    sandbox.send("/compact")
    sandbox.send("Go on.", _DONE)
    story.expect_restored(sandbox, LOST_RULE)


def _missed_hook(sandbox: Sandbox) -> None:
    """The hook that gives the brief does not run, so the next prompt must."""
    settings = json.loads((sandbox.config / "settings.json").read_bytes())
    without = {event: groups for event, groups in settings["hooks"].items() if event != "SessionStart"}
    sandbox.write_json(sandbox.config / "settings.json", settings | {"hooks": without})
    _manual(sandbox)
    sandbox.send("Thanks.", _DONE)
    sandbox.write_json(sandbox.config / "settings.json", settings)


def _skill(sandbox: Sandbox) -> None:
    story.prepare(sandbox)
    sandbox.compactaudit("install", "--archive")
    _manual(sandbox)

    def search_as_told(request: Request) -> Reply:
        told = re.search(r'(?m)^\s*(.* search) "', request.newest)
        return shell(f'{told[1]} "can the deploy target use numpy"') if told else _DONE

    sandbox.send("What did I say?", Reply(tool="Skill", arguments={"skill": "compactaudit"}), search_as_told, _DONE)
    if LOST_RULE not in (result := sandbox.model.requests[-1].newest):
        raise Mismatch(f"the skill's search did not return the rule: {result[:400]}")
    for transcript in sandbox.config.glob("projects/*/*.jsonl"):
        transcript.unlink()
    expect("whether the archive holds the rule", LOST_RULE in sandbox.compactaudit("search", "pandas").stdout, True)


SCENARIOS: dict[str, Scenario] = {
    "audit-from-here": _audited(_from_here, "manual", preserved=FIRST_RULE),
    "audit-up-to-here": _audited(_up_to_here, "manual", preserved=LAST_RULE),
    "audit-manual": _audited(_manual, "manual"),
    "audit-automatic": _audited(_automatic, "auto"),
    "audit-too-long": _audited(_too_long, "auto"),
    "audit-twice": _audit_twice,
    "restore-from-here": _restored(partial(_from_here, notice="compactaudit restored")),
    "restore-up-to-here": _restored(_up_to_here),
    "restore-manual": _restored(_manual),
    "restore-automatic": _restored(_automatic),
    "restore-at-prompt": _restored(_at_prompt),
    "restore-too-long": _restored(_too_long),
    "restore-twice": _restored(_twice, LATER_RULE),
    "restore-retried-summary": _restored(_retried_summary),
    "restore-named-agent": _restored(_as_named_agent),
    "restore-two-installs": _restored(_installed_twice),
    "restore-missed-hook": _restored(_missed_hook),
    "subagent": partial(_subagent, in_background=False),
    "subagent-in-background": partial(_subagent, in_background=True),
    "skill": _skill,
}
