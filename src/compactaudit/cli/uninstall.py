"""`compactaudit uninstall`: undo `install`."""

from compactaudit.cli.install import ProjectOption, chosen_target, show


def command(project: ProjectOption = False) -> None:
    """Take the hooks and the skill out of Claude Code.

    A skill that you edited stays, and so does what the archive holds.

    Example: compactaudit uninstall
    """
    from compactaudit.hooks.setup.installing import uninstall

    show(uninstall(chosen_target(project)))
