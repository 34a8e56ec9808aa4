"""Our hooks in one of Claude Code's settings files."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from compactaudit.errors import CompactAuditError
from compactaudit.hooks.events import EventName
from compactaudit.hooks.setup import json_text
from compactaudit.hooks.setup.json_text import Place
from compactaudit.system.files import write_whole

PYTHON_ARGUMENTS = ("-E", "-P", "-m", "compactaudit")
"""With these, neither the project's files nor its PYTHONPATH can stand in for a module of ours."""
HOOK_ARGUMENTS = (*PYTHON_ARGUMENTS, "hook")

_TIMEOUT_SECONDS = 30
_MAX_BYTES = 4 << 20
_BOM = "\ufeff"
_NEW_FILE = "{}\n"
_BLANK_FILE = "file"


class Hook(NamedTuple):
    """When Claude Code runs `compactaudit hook`."""

    event: str
    matcher: str = ""
    in_background: bool = False


RESTORE_HOOKS = (
    Hook(EventName.PRE_COMPACT),
    # No matcher: the summariser's type is empty only in a session that was started without --agent.
    Hook(EventName.SUBAGENT_STOP),
    Hook(EventName.SESSION_START, "compact"),
    Hook(EventName.PROMPT),
    Hook(EventName.SESSION_END),
)
ARCHIVE_HOOKS = (
    Hook(EventName.POST_COMPACT, in_background=True),
    Hook(EventName.SESSION_START, "startup", in_background=True),
)


class Installed(NamedTuple):
    """A hook of ours, as it stands in the file."""

    hook: Hook
    python: str
    place: Place


class Settings:
    """A settings file. Changes stay in memory until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.existed = os.path.lexists(path)
        self._original = self._read() if self.existed else ""
        self._bom = _BOM if self._original.startswith(_BOM) else ""
        body = self._original.removeprefix(_BOM)
        self._blank = None if body.strip() else body
        self._text = body if self._blank is None else _NEW_FILE
        self._check()

    @property
    def values(self) -> dict[str, Any]:
        """The settings."""
        values: dict[str, Any] = json.loads(self._text)
        return values

    def installed(self) -> list[Installed]:
        """Our hooks, in the file's order."""
        return [
            Installed(
                hook=Hook(event, group.get("matcher") or "", bool(handler.get("async"))),
                python=str(handler.get("command")),
                place=("hooks", event, group_index, "hooks", index),
            )
            for event, groups in self.values.get("hooks", {}).items()
            for group_index, group in _objects(groups)
            for index, handler in _objects(group.get("hooks"))
            if isinstance(handler.get("args"), list) and handler["args"][-3:] == list(HOOK_ARGUMENTS[-3:])
        ]

    def empty_parts(self) -> dict[str, str]:
        """How each part that is there but empty is written. `remove_hooks` leaves these in place."""
        if self._blank is not None:
            return {_BLANK_FILE: self._blank} if self.existed else {}
        hooks = self.values.get("hooks")
        parts: dict[Place, object] = {(): self.values, ("hooks",): hooks}
        parts |= {("hooks", event): groups for event, groups in (hooks or {}).items()}
        return {_name(place): json_text.source(self._text, place) for place, part in parts.items() if part in ({}, [])}

    def add_hooks(self, hooks: Sequence[Hook], python: str) -> None:
        """Add hooks after whichever others each event has."""
        if "hooks" not in self.values:
            self._text = json_text.appended(self._text, (), {}, key="hooks")
        for hook in hooks:
            if hook.event not in self.values["hooks"]:
                self._text = json_text.appended(self._text, ("hooks",), [], key=hook.event)
            elif not isinstance(self.values["hooks"][hook.event], list):
                self._refuse(f"its {hook.event} hooks are not a list")
            self._text = json_text.appended(self._text, ("hooks", hook.event), _group(hook, python))

    def remove_hooks(self, empty_parts: Mapping[str, str]) -> None:
        """Take out our hooks, and whatever was added only to hold them."""
        while installed := self.installed():
            handler = installed[-1].place
            group, event = handler[:3], handler[:2]
            self._text = json_text.removed(self._text, handler)
            if self._is_empty(handler[:-1]):
                self._text = json_text.removed(self._text, group)
            for place in (event, ("hooks",), ()):
                if not self._is_empty(place):
                    break
                if _name(place) in empty_parts:
                    self._text = json_text.replaced(self._text, place, empty_parts[_name(place)])
                    break
                if place:
                    self._text = json_text.removed(self._text, place)

    def save(self) -> None:
        """Write the file. A link and a mode are kept."""
        self._write(self._text)

    def save_or_delete(self, empty_parts: Mapping[str, str]) -> None:
        """Write the file, or delete it if it was made only to hold our hooks."""
        if self.values or _name(()) in empty_parts:
            self.save()
        elif _BLANK_FILE in empty_parts:
            self._write(empty_parts[_BLANK_FILE])
        elif self.path.is_symlink():
            self.save()
        else:
            self.path.unlink()

    def _is_empty(self, place: Place) -> bool:
        return not json.loads(json_text.source(self._text, place))

    def _read(self) -> str:
        if not self.path.is_file():
            self._refuse("it is not a file, or it links to a missing one")
        if self.path.stat().st_size > _MAX_BYTES:
            self._refuse(f"it is over {_MAX_BYTES >> 20} MiB")
        try:
            return self.path.read_bytes().decode()
        except UnicodeDecodeError:
            self._refuse("it is not UTF-8")

    def _check(self) -> None:
        try:
            values = json.loads(self._text, parse_constant=lambda name: self._refuse(f"{name} is not JSON"))
        except (ValueError, RecursionError) as error:
            self._refuse(f"it is not valid JSON ({error})")
        if not isinstance(values, dict):
            self._refuse("it is not a JSON object")
        if not isinstance(values.get("hooks", {}), dict):
            self._refuse('its "hooks" is not a JSON object')

    def _write(self, text: str) -> None:
        if self.existed and not os.access(self.path, os.W_OK):
            self._refuse("it is read-only")
        if (self._read() if os.path.lexists(self.path) else "") != self._original:
            raise CompactAuditError(f"Another program has just changed {self.path}. Run the command again.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.path, (self._bom + text).encode())

    def _refuse(self, reason: str) -> NoReturn:
        raise CompactAuditError(f"Cannot use {self.path}: {reason}. It was not changed. Repair it, and try again.")


def _group(hook: Hook, python: str) -> dict[str, object]:
    """With `args` no shell is involved, so a path needs no quoting on any system."""
    handler = {"type": "command", "command": python, "args": HOOK_ARGUMENTS}
    timing = {"async": True} if hook.in_background else {"timeout": _TIMEOUT_SECONDS}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [{**handler, **timing}]}


def _objects(array: object) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects in an array, each with its index. Anything else in the file is not ours to judge."""
    for index, member in enumerate(array if isinstance(array, list) else ()):
        if isinstance(member, dict):
            yield index, member


def _name(place: Place) -> str:
    return "/" + "/".join(map(str, place))
