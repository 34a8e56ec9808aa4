"""Whether the hooks work for the current folder, and what they last did."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.hooks import log
from compactaudit.hooks.log import Entry, Outcome
from compactaudit.hooks.setup.receipts import read_receipts
from compactaudit.hooks.setup.settings import RESTORE_HOOKS, Installed, Settings
from compactaudit.hooks.setup.skill import SkillState, skill_state
from compactaudit.hooks.setup.targets import Target, project_target, user_target
from compactaudit.hooks.setup.trial import fault_of
from compactaudit.search import archive

_SKILL_STATES = {
    SkillState.CURRENT: "",
    SkillState.EDITED: " (your own version)",
    SkillState.OUTDATED: " (out of date: install again)",
    SkillState.MISSING: " (missing: install again)",
}


class Checkup(NamedTuple):
    """What a check found."""

    facts: list[tuple[str, str]]
    """Each has a heading."""
    faults: list[str]
    """Why a compaction would not be followed by its brief. Each says what to do."""


def check(targets: Sequence[Target]) -> Checkup:
    """Look at these installs, and run their command."""
    facts: list[tuple[str, str]] = []
    faults: list[str] = []
    for target in targets:
        if found := Settings(target.settings).installed():
            facts.append(("Hooks", str(target.settings)))
            facts.append(("Skill", f"{target.skill}{_SKILL_STATES[skill_state(target.skill, found[0].python)]}"))
            faults += [f"{fault}. Run `compactaudit install{target.option}`." for fault in _faults(target, found)]
    if not facts:
        faults.append(f"The hooks are not installed. Run `compactaudit install{targets[0].option}`.")
    if switched_off := hooks_switched_off():
        faults.append(switched_off)
    facts.append(("Archive", str(archive.archive_folder()) if archive.is_on() else "off"))
    entries = log.entries()
    facts += _history(entries)
    # Input that names no session did not come from Claude Code.
    last = next((entry for entry in entries if entry.session), None)
    if last and last.outcome == Outcome.FAILED:
        faults.append("The last run failed. The next compaction that is restored clears this.")
    return Checkup(facts, faults)


def hooks_switched_off() -> str | None:
    """What to tell the person if the settings for the current folder switch every hook off."""
    project = project_target()
    by_precedence = [project.settings, project.folder / "settings.json"] if project else []
    for path in [*by_precedence, user_target().settings]:
        with suppress(CompactAuditError):  # Claude Code cannot read it either.
            value = Settings(path).values.get("disableAllHooks")
            if value is not None:
                return f"No hook runs while disableAllHooks is set in {path}. Remove it." if value else None
    return None


def _faults(target: Target, found: Sequence[Installed]) -> Iterator[str]:
    hooks = [each.hook for each in found]
    if missing := [hook.event for hook in RESTORE_HOOKS if hook not in hooks]:
        yield f"{target.settings} lacks the hook for {', '.join(missing)}"
    receipt = read_receipts().get(str(target.settings))
    for python in dict.fromkeys(each.python for each in found):
        # A cloned repository can bring a settings file, so only a program that this user installed is run.
        if python != sys.executable and not (receipt and python == receipt.python):
            yield f"{target.settings} names {python}, which was not installed from this account and was not tried"
        elif fault := fault_of(python):
            yield fault


def _history(entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    last = next((entry for entry in entries if entry.outcome != Outcome.FAILED), None)
    yield "Last did", _described(last) if last else "nothing yet: it acts at a compaction"
    if failure := next((entry for entry in entries if entry.outcome == Outcome.FAILED), None):
        yield "Last failure", _described(failure)
    if entries:
        yield "Log", str(log.log_file())


def _described(entry: Entry) -> str:
    session = f", session {entry.session}" if entry.session else ""
    return f"{entry.time}{session}: {entry.message}"
