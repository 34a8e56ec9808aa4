"""Paths from any operating system, as text with forward slashes. Nothing here touches the disk."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]|~(?:[/\\]|$)")
_MACOS_ALIAS = re.compile(r"^/private(?=/(?:tmp|var|etc)(?:/|$))")
_HOME = re.compile(r"/root(?=/|$)|(?:[A-Z]:)?/(?:home|Users)/[^/]+")
_TEMPORARY = re.compile(r"(?:/tmp|/var/tmp|/var/folders|/dev|/proc|.*/AppData/Local/Temp)(?:/|$)")


def is_absolute(path: str) -> bool:
    """Whether a path stands without a working folder."""
    return bool(_ABSOLUTE.match(path))


def absolute(path: str, cwd: str) -> str:
    """One spelling for a path: resolved against `cwd`, with forward slashes and composed accents."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/").replace("\0", "")
    if path.startswith("~/") and (home := _HOME.match(cwd)):
        path = home[0] + path[1:]
    elif cwd and not _ABSOLUTE.match(path):
        path = f"{cwd.rstrip('/')}/{path}"
    if path[1:3] == ":/":
        path = path[0].upper() + path[1:]
    return _MACOS_ALIAS.sub("", posixpath.normpath(path))


def is_under(path: str, folder: str) -> bool:
    """Whether a path lies inside a folder."""
    return path.startswith(folder.rstrip("/") + "/")


def is_scratch(path: str, cwds: Iterable[str]) -> bool:
    """Whether a path is git's own, a stored tool output, or temporary and outside the launch folder."""
    if "/.git/" in path or "/tool-results/" in path:
        return True
    launch = next(iter(cwds), "/nowhere")
    return bool(_TEMPORARY.match(path)) and path != launch and not is_under(path, launch)


def parts_of(path: str) -> tuple[str, ...]:
    """The named components of a path."""
    return tuple([part for part in path.replace("\\", "/").split("/") if part not in ("", ".", "..", "~", "...", "…")])


def ends_with(parts: tuple[str, ...], tail: tuple[str, ...]) -> bool:
    """Whether a path's last components are these."""
    return parts[-len(tail) :] == tail
