"""Reads public transcripts out of clones of their repositories."""

import subprocess
from pathlib import Path

from compactaudit.errors import CompactAuditError


def clone_of(clones: Path, project: str) -> Path:
    """The clone of `owner/name`, which is `owner+name` in the folder, or `repo` inside that."""
    folder = clones / project.replace("/", "+")
    return folder / "repo" if (folder / "repo").is_dir() else folder


def read_blob(clones: Path, project: str, blob: str) -> bytes:
    """One file of a project's history."""
    clone = clone_of(clones, project)
    done = subprocess.run(["git", "-C", clone, "cat-file", "blob", blob], capture_output=True)
    if done.returncode:
        raise CompactAuditError(f"Cannot read blob {blob} in {clone}. Clone github.com/{project} there.")
    return done.stdout
