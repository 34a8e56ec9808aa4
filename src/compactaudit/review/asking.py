"""Gets an answer: from the program that the user names, or from a file."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from compactaudit.review.answer import LARGEST_ANSWER
from compactaudit.review.types import ReviewError


def ask(command: str, packet: str) -> str:
    """What a shell command prints when it is given the packet. Its standard error goes straight to the user."""
    # From a file, a program can read as much of the packet as it likes, whenever it likes, and block nobody.
    with tempfile.TemporaryFile() as given:
        given.write(packet.encode())
        given.seek(0)
        with subprocess.Popen(command, shell=True, stdin=given, stdout=subprocess.PIPE) as process:
            assert process.stdout
            try:
                answer = _read(process.stdout)
            except BaseException:
                process.kill()
                raise
    if process.returncode:
        raise ReviewError(f"The --with command failed with status {process.returncode}, so nothing was stored.")
    return answer


def read_answer(file: Path) -> str:
    """An answer that was saved earlier. `-` is standard input."""
    if str(file) == "-":
        return _read(sys.stdin.buffer)
    try:
        with file.open("rb") as opened:
            return _read(opened)
    except OSError as error:
        raise ReviewError(f"Cannot read {file}: {error.strerror}. Pass the model's answer to --import.") from error


def _read(stream: IO[bytes]) -> str:
    data = stream.read(LARGEST_ANSWER + 1)
    if len(data) > LARGEST_ANSWER:
        raise ReviewError("The answer is over 1 MiB, so nothing was stored. It should be a short JSON list.")
    # Windows PowerShell redirects output as UTF-16.
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, errors="replace")
