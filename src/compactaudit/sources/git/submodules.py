"""Finds a repository's submodules."""

import os
import re
from collections.abc import Iterator

from compactaudit.sources.git.history import History
from compactaudit.system.checkouts import Checkout, find_checkout

_ENTRY = re.compile(r'^\s*\[submodule "([^"\n]+)"\][^\[]*?^\s*path *= *"?([^"\n]*[^"\s])', re.MULTILINE)


def submodules(checkout: Checkout, history: History) -> Iterator[Checkout | None]:
    """Each submodule that a repository has ever had and can still show, and `None` for a present one that it cannot."""
    versions = [history.file(doc.blob) for doc in history.index.versions([".gitmodules"])]
    listed = [dict(_ENTRY.findall(text.decode(errors="replace"))) for text in versions]
    for name, path in {name: path for entries in listed for name, path in entries.items()}.items():
        if (found := _fetched(checkout, name, path)) or name in listed[-1]:
            yield found


def _fetched(checkout: Checkout, name: str, path: str) -> Checkout | None:
    # The file is anyone's to write, and must not lead out of the repository.
    if any(".." in re.split(r"[/\\]", each) or os.path.isabs(each) or ":" in each for each in (name, path)):
        return None
    folders = [checkout.root / path] if checkout.root else []
    for folder in filter(os.path.isdir, [*folders, checkout.git_dir / "modules" / name]):
        if (found := find_checkout(folder)) and found.git_dir != checkout.git_dir:
            return found
    return None
