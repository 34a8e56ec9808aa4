"""Installs and uninstalls. Each yields a line for the person as soon as it has changed something."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress

from compactaudit.agents.sessions import session_files
from compactaudit.errors import CompactAuditError
from compactaudit.hooks.log import log_file
from compactaudit.hooks.setup.receipts import Receipt, read_receipts, write_receipts
from compactaudit.hooks.setup.settings import ARCHIVE_HOOKS, RESTORE_HOOKS, Settings
from compactaudit.hooks.setup.skill import SkillState, skill_state, write_skill
from compactaudit.hooks.setup.targets import Target
from compactaudit.hooks.setup.trial import fault_of
from compactaudit.hooks.state import state_folder
from compactaudit.model import Progress
from compactaudit.search import archive


def install(target: Target, with_archive: bool, progress: Progress) -> Iterator[str]:
    """Add the hooks and the skill, or bring them up to date. An archive that this install asked for stays on."""
    settings = Settings(target.settings)
    if fault := fault_of(sys.executable):
        raise CompactAuditError(f"The hooks would not work: {fault}. Nothing was installed.")
    receipts = read_receipts()
    found = settings.installed()
    earlier = receipts.get(str(target.settings)) if found else None
    had_archive = archive.is_on() and any(each.hook in ARCHIVE_HOOKS for each in found)
    receipt = Receipt(
        python=sys.executable,
        archive=with_archive or had_archive,
        empty_parts=earlier.empty_parts if earlier else settings.empty_parts(),
        made_folders=earlier.made_folders if earlier else [str(each) for each in target.folders if not each.exists()],
    )
    yield _install_hooks(settings, receipt)
    write_receipts(receipts | {str(target.settings): receipt})
    yield _install_skill(target)
    if with_archive:
        archive.switch_on()
        yield from archive.keep_sessions(session_files(), progress)
    if receipt.archive:
        yield f"Every project's masked prose is archived in {archive.archive_folder()}"
        yield "Delete that folder to delete the archive and switch it off."


def _install_hooks(settings: Settings, receipt: Receipt) -> str:
    wanted = RESTORE_HOOKS + ARCHIVE_HOOKS if receipt.archive else RESTORE_HOOKS
    found = [(each.hook, each.python) for each in settings.installed()]
    if len(found) == len(wanted) and all((hook, receipt.python) in found for hook in wanted):
        return f"The hooks are already in {settings.path}"
    settings.remove_hooks(receipt.empty_parts)
    settings.add_hooks(wanted, receipt.python)
    settings.save()
    events = ", ".join(dict.fromkeys(hook.event for hook in wanted))
    return f"{'Updated the hooks in' if found else 'Added hooks to'} {settings.path}\n  {events}"


def _install_skill(target: Target) -> str:
    state = skill_state(target.skill, sys.executable)
    if state is SkillState.CURRENT:
        return f"The skill is already at {target.skill}"
    if state is SkillState.EDITED:
        return f"Kept your own version of the skill at {target.skill}"
    write_skill(target.skill, sys.executable)
    return f"{'Added' if state is SkillState.MISSING else 'Updated'} the skill at {target.skill}"


def uninstall(target: Target) -> Iterator[str]:
    """Take out what `install` put in. An edited skill and the archive's contents stay."""
    settings = Settings(target.settings)
    receipts = read_receipts()
    receipt = receipts.pop(str(target.settings), None)
    found = settings.installed()
    if found:
        empty_parts = receipt.empty_parts if receipt else {}
        settings.remove_hooks(empty_parts)
        settings.save_or_delete(empty_parts)
        yield f"Removed the hooks from {target.settings}"
    else:
        yield f"No hooks of compactaudit's are in {target.settings}"
    yield from _uninstall_skill(target)
    for folder in target.folders:
        if folder == target.skill.parent or (receipt and str(folder) in receipt.made_folders):
            with suppress(OSError):  # It holds something else by now.
                folder.rmdir()
    if found or receipt:
        remaining = {path: each for path, each in receipts.items() if os.path.exists(path)}
        write_receipts(receipts)
        yield from _release_shared_files(list(remaining.values()))


def _uninstall_skill(target: Target) -> Iterator[str]:
    state = skill_state(target.skill, sys.executable)
    if state is SkillState.EDITED:
        yield f"Kept your own version of the skill at {target.skill}"
    elif state is not SkillState.MISSING:
        target.skill.unlink()
        yield f"Removed the skill at {target.skill}"


def _release_shared_files(remaining: list[Receipt]) -> Iterator[str]:
    """Give up what no remaining install needs."""
    if not remaining:
        shutil.rmtree(state_folder(), ignore_errors=True)
        for file in log_file().parent.glob(f"{log_file().stem}.*"):
            file.unlink(missing_ok=True)
    if archive.is_on() and not any(each.archive for each in remaining):
        archive.switch_off()
        yield f"Switched the archive off. To delete what it holds, delete {archive.archive_folder()}"
