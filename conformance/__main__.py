"""Downloads Claude Code into a scratch folder, and runs the checks where only loopback can be reached."""

import argparse
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance.scenarios import SCENARIOS

_PACKAGE = "@anthropic-ai/claude-code"
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
_TOOLS = ("unshare", "ip", "tmux", "git")


def main() -> int:
    """Exit with 0 if every check passes, 1 if one fails, and 2 if they cannot be run."""
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=f"Default: all of {', '.join(SCENARIOS)}.")
    parser.add_argument("--release", default="latest", help="The release of Claude Code. Default: the newest.")
    parser.add_argument("--keep", action="store_true", help="Keep the scratch folder. It is kept after a failure.")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in SCENARIOS]:
        parser.error(f"no such scenario: {', '.join(unknown)}")
    if sys.platform != "linux":
        parser.error("this needs Linux, for a network namespace")
    missing = [tool for tool in _TOOLS if not shutil.which(tool, path=_SYSTEM_PATH)]
    if missing := missing if shutil.which("npm") else [*missing, "npm"]:
        parser.error(f"install {', '.join(missing)} first")
    if _isolated("true"):
        parser.error("this account may not make a network namespace")

    work = Path(tempfile.mkdtemp(prefix="conformance-"))
    try:
        program = _download(options.release, work / "release")
    except subprocess.CalledProcessError:
        shutil.rmtree(work)
        parser.error(f"npm could not install {_PACKAGE}@{options.release}")
    code = _isolated(sys.executable, "-m", "conformance.runner", str(program), str(work), *options.names)
    if code or options.keep:
        shutil.rmtree(work / "release")
        print(f"The transcripts are in {work}. They hold Claude Code's system prompt, so do not commit them.")
    else:
        shutil.rmtree(work)
    return code


def _download(release: str, folder: Path) -> Path:
    """Install a release without running any of its scripts, and return its program."""
    command = ["npm", "install", "--loglevel=error", "--ignore-scripts", "--no-audit", "--prefix", str(folder)]
    subprocess.run([*command, f"{_PACKAGE}@{release}"], check=True, stdout=subprocess.DEVNULL)
    processor = "arm64" if platform.machine() == "aarch64" else "x64"
    return min(folder.glob(f"node_modules/{_PACKAGE}-linux-{processor}*/claude"))


def _isolated(*command: str) -> int:
    """Run a command with an empty environment, in a network namespace that has only loopback."""
    namespace = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return subprocess.run([*namespace, *command], env={"PATH": _SYSTEM_PATH}, cwd=Path(__file__).parents[1]).returncode


if __name__ == "__main__":
    sys.exit(main())
