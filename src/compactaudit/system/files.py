"""Writes a file whole or not at all."""

import errno
import os
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Create or replace a file in one step. A new file gets `mode`, less the umask.

    A replaced file keeps its mode, a link keeps its target, and a read-only file is refused.
    """
    path = Path(os.path.realpath(path))
    replaces = path.exists()
    if replaces and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    temporary = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.tmp")
    first_mode = 0o600 if replaces else mode
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replaces:
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
