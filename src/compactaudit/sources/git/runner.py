"""Runs git's plumbing so that it only reads: no network, and no program that a repository's config names."""

import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread
from typing import IO, Any, BinaryIO

from compactaudit.errors import SourceError

LARGEST_FILE = 4 << 20
"""Larger files are generated or are data. They are counted and not read."""

READ_AT_ONCE = 32
"""This many names fit in any pipe, so asking for them never waits on their answers."""

_SETTINGS = (
    "core.fsmonitor=",
    f"core.bigFileThreshold={LARGEST_FILE}",
    "core.packedGitLimit=96m",
    "core.packedGitWindowSize=16m",
    "i18n.logOutputEncoding=UTF-8",
    "protocol.allow=never",
)


class GitError(SourceError):
    """A git command failed."""


class Git:
    """One repository's plumbing."""

    def __init__(self, git_dir: Path) -> None:
        if not shutil.which("git"):
            raise SourceError("git is not installed, or not on the PATH. Install it and try again.")
        import git

        self.git_dir = git_dir
        self._git = git.Git(git_dir)
        # Inside a hook, the inherited variables would point git at another repository.
        self._git.update_environment(
            GIT_COMMON_DIR=str(git_dir),
            GIT_OBJECT_DIRECTORY=str(git_dir / "objects"),
            GIT_INDEX_FILE=str(git_dir / "no-index"),
            GIT_LITERAL_PATHSPECS="0",
            GIT_NO_LAZY_FETCH="1",
            GIT_ALLOW_PROTOCOL="none",
            GIT_OPTIONAL_LOCKS="0",
        )
        self._reader: Any = None
        self._shallow_file = git_dir / "shallow"

    @property
    def cuts(self) -> bytes:
        """The commits before which there is no history, one a line."""
        with suppress(FileNotFoundError):
            return self._shallow_file.read_bytes()
        return b""

    def cut_at(self, commits: Iterable[bytes]) -> None:
        """Have git take these commits for the first ones, as it does in a shallow clone."""
        listed = self.cuts + as_lines(commits)
        self._scratch = TemporaryDirectory(prefix="compactaudit-")
        self._shallow_file = Path(self._scratch.name, "shallow")
        self._shallow_file.write_bytes(listed)
        self._git.update_environment(GIT_SHALLOW_FILE=str(self._shallow_file))

    def _start(self, arguments: Iterable[str], stdin: BinaryIO | int) -> Any:
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        command = ["git", f"--git-dir={self.git_dir}", "--no-replace-objects", "--no-pager", *settings, *arguments]
        return self._git.execute(command, istream=stdin, as_process=True)

    def stream(self, *arguments: str, given: bytes = b"", into: IO[bytes]) -> str | None:
        """Write a command's output to a file. Returns git's complaint if the command failed."""
        with TemporaryFile() as stdin:
            stdin.write(given)
            stdin.seek(0)
            process = self._start(arguments, stdin)
        complaints = _drain(process.stderr)
        shutil.copyfileobj(process.stdout, into, 1 << 20)
        failed = process.proc.wait()
        said = complaints().decode(errors="replace").strip().rpartition("\n")[2]
        return (said or f"git {arguments[0]} failed") if failed else None

    def run(self, *arguments: str, given: bytes = b"", tolerant: bool = False) -> bytes:
        """A command's output. With `tolerant`, a failure gives whatever it had printed."""
        output = BytesIO()
        complaint = self.stream(*arguments, given=given, into=output)
        if complaint and not tolerant:
            raise GitError(f"Cannot read the repository {self.git_dir} ({complaint}). Check it with `git fsck`.")
        return output.getvalue()

    def sizes(self, objects: Iterable[bytes]) -> dict[bytes, int]:
        """The size of each of these objects that exists."""
        listed = as_lines(objects)
        output = self.run("cat-file", "--batch-check", "--buffer", given=listed, tolerant=True) if listed else b""
        return {row[0]: int(row[2]) for row in map(bytes.split, output.splitlines()) if len(row) == 3}

    def ignored(self, work_tree: Path, paths: Iterable[str]) -> list[str] | None:
        """Those of these paths that a working tree's rules ignore, or `None` if git cannot say."""
        output, listed = BytesIO(), b"".join([b"./%b\0" % path.encode() for path in paths])
        where = ("-C", str(work_tree), f"--work-tree={work_tree}")
        complaint = self.stream(*where, "check-ignore", "--no-index", "--stdin", "-z", given=listed, into=output)
        # When nothing is ignored, git fails without a word.
        if complaint and complaint.startswith("fatal"):
            return None
        return [path.removeprefix("./") for path in output.getvalue().decode().split("\0")[:-1]]

    def read(self, name: bytes) -> bytes | None:
        """An object's contents, or `None` if it cannot be read."""
        return self.read_many([name])[0]

    def read_many(self, names: Sequence[bytes]) -> list[bytes | None]:
        """The contents of up to `READ_AT_ONCE` objects. One process serves every call."""
        if self._reader is None:
            self._reader = self._start(("cat-file", "--batch"), subprocess.PIPE)
            _drain(self._reader.stderr)
        with suppress(BrokenPipeError):
            self._reader.stdin.write(as_lines(names))
            self._reader.stdin.flush()
        contents = []
        for _ in names:
            contents.append(self._read_answer())
            if self._reader is None and (rest := names[len(contents) :]):
                return contents + self.read_many(rest)
        return contents

    def _read_answer(self) -> bytes | None:
        header = self._reader.stdout.readline().split()
        data: bytes = self._reader.stdout.read(int(header[2]) + 1) if len(header) == 3 else b""
        if not header or (len(header) == 3 and len(data) <= int(header[2])):
            # A corrupt object ends the process. The next call starts another.
            self.close()
            return None
        return data[:-1] if data else None

    def close(self) -> None:
        """End the process that reads objects."""
        if self._reader is not None:
            with suppress(OSError):
                self._reader.stdin.close()
            self._reader.proc.wait()
            self._reader = None


def as_lines(names: Iterable[bytes]) -> bytes:
    """Object names as git reads them."""
    return b"".join([name + b"\n" for name in names])


def _drain(pipe: IO[bytes]) -> Callable[[], bytes]:
    """Read a pipe in the background, so that a talkative process never blocks. The result waits for its end."""
    read: list[bytes] = []
    thread = Thread(target=lambda: read.append(pipe.read()), daemon=True)
    thread.start()

    def result() -> bytes:
        thread.join()
        return b"".join(read)

    return result
