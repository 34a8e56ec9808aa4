"""Runs scenarios inside the namespace, and prints a line for each."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from conformance.sandbox import Mismatch, Sandbox
from conformance.scenarios import SCENARIOS

_AT_ONCE = 3


def main(program: str, work: str, *names: str) -> int:
    """Run the named scenarios, or all of them. Returns the exit code."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A network can be reached from here. Run `make conformance`.")
    release = subprocess.run([program, "--version"], env={"HOME": work}, capture_output=True, text=True, check=True)
    print(release.stdout.strip(), flush=True)
    names = names or tuple(SCENARIOS)
    n_failed = 0
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for name, fault in zip(names, pool.map(partial(_fault, Path(program), Path(work)), names), strict=True):
            print(f"FAIL  {name}: {fault}" if fault else f"ok    {name}", flush=True)
            n_failed += bool(fault)
    print(f"{len(names) - n_failed} of {len(names)} passed.")
    return 1 if n_failed else 0


def _fault(program: Path, work: Path, name: str) -> str | None:
    try:
        with Sandbox(program, work / name) as sandbox:
            SCENARIOS[name](sandbox)
    except (Mismatch, subprocess.SubprocessError) as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
