"""The invented session that ships with the package, with its repository and notes."""

import os
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from compactaudit.audit.pipeline import audit_file
from compactaudit.errors import CompactAuditError, SourceError
from compactaudit.labelling import audit_judged
from compactaudit.model import Audit, Options

_TRANSCRIPT, _PROJECT, _NOTES = "sample.jsonl", "hookrelay", "notes"


class Sample(NamedTuple):
    """The unpacked sample."""

    transcript: Path
    options: Options
    """They name its repository and notes, and leave the user's own notes out."""


def unpack(folder: Path) -> Sample:
    """Put the transcript, the repository and the notes in a folder. Nothing that is there is written over."""
    transcript, project, notes = (folder.resolve() / name for name in (_TRANSCRIPT, _PROJECT, _NOTES))
    for path in (transcript, project, notes):
        if os.path.lexists(path):
            raise CompactAuditError(f"{path} already exists. Unpack the sample into a new folder.")
    for repository in (project, notes):
        _import_history(repository, _bundled(f"{repository.name}.fast-import"))
    transcript.write_bytes(_bundled(_TRANSCRIPT))
    return Sample(transcript, Options(repos=(project,), notes=(notes,), own_notes=False))


def audit_sample(folder: Path, compaction: int | str = "all", judged: bool = False) -> list[Audit]:
    """Unpack the sample into a folder and audit it, with paths relative to the folder.

    With `judged`, the user's own labels and reviews of it are applied.
    """
    transcript, options = unpack(folder)
    options = replace(options, compaction=compaction)
    run = partial(audit_file, transcript, options)
    audits = audit_judged(run, options) if judged else run()
    return [_relative(audit, transcript.parent) for audit in audits]


def _bundled(name: str) -> bytes:
    package = Path(__file__).parent.parent
    # A wheel carries the files inside the package. A checkout has them at its top level.
    folder = package / "sample_sessions"
    return ((folder if folder.is_dir() else package.parent.parent / "sample_sessions") / name).read_bytes()


def _import_history(repository: Path, stream: bytes) -> None:
    # Inherited settings could point git at another repository, run the user's hooks or convert line endings.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments: str | Path, given: bytes = b"") -> None:
        try:
            subprocess.run(["git", *arguments], input=given, env=env, check=True, capture_output=True)
        except FileNotFoundError as error:
            raise SourceError("git is not installed, or not on the PATH. Install it and try again.") from error
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip()
            raise SourceError(
                f"Cannot unpack the sample into {repository.parent} ({said}). Try another folder."
            ) from error

    git("init", "--template=", repository)
    git("-C", repository, "symbolic-ref", "HEAD", "refs/heads/main")
    git("-C", repository, "fast-import", given=stream)
    git("-C", repository, "read-tree", "--reset", "-u", "HEAD")


def _relative(audit: Audit, folder: Path) -> Audit:
    def short(text: str) -> str:
        return text.replace(f"{folder}{os.sep}", "").replace(f"{folder.as_posix()}/", "")

    items = (
        replace(
            item,
            evidence=tuple(each._replace(path=each.path and short(each.path)) for each in item.evidence),
            later=item.later and item.later._replace(path=item.later.path and short(item.later.path)),
            reason=item.reason and short(item.reason),
        )
        for item in audit.items
    )
    return replace(
        audit,
        session=audit.session._replace(path=Path(_TRANSCRIPT)),
        items=tuple(items),
        looked=tuple(place._replace(where=short(place.where), detail=short(place.detail)) for place in audit.looked),
        warnings=tuple(map(short, audit.warnings)),
    )
