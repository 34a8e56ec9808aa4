"""Times the labelling screen on the sample's lost items, repeated to 5,000.

Each time runs from a key's arrival to the end of the paint that it causes, and includes the write to disk.
"""

import asyncio
import statistics
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from textual import events

from compactaudit.audit import audit_file
from compactaudit.labelling.screen.app import LabelApp
from compactaudit.labelling.store import Store
from compactaudit.labelling.worklist import Worklist
from compactaudit.model import LABELLABLE
from compactaudit.sample import unpack

_N_ITEMS, _ROUNDS, _SIZE = 5_000, 60, (120, 40)
_STEPS = {
    "label": ["d"],
    "accept": ["enter"],
    "skip, back": [" ", "b"],
    "undo": ["u"],
    "search": ["/", "e", "r", "escape"],
    "filter": ["f", "enter"],
    "summary, view": ["s", "escape", "v", "escape"],
}


async def _measure(worklist: Worklist) -> None:
    app = LabelApp(worklist)
    async with app.run_test(size=_SIZE):
        for name, keys in _STEPS.items():
            times = sorted([await _press(app, key) for key in keys * _ROUNDS])
            high = times[len(times) * 95 // 100]
            print(f"{name:<15} median {statistics.median(times):5.1f} ms   95th percentile {high:5.1f} ms")
        await _press(app, "*")
        print(f"{'label all':<15} once   {await _press(app, 'n'):5.1f} ms")


async def _press(app: LabelApp, key: str) -> float:
    await asyncio.sleep(0.05)
    painted = asyncio.Event()
    started = time.perf_counter()
    app.post_message(events.Key(key, None))
    app.call_later(app.call_after_refresh, painted.set)
    await painted.wait()
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    """Print the times."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, Store(Path(folder, "labels.sqlite3")) as store:
        [audit] = audit_file(*unpack(Path(folder)))
        lost = zip(range(_N_ITEMS), cycle(audit.having(*LABELLABLE)))
        audit = replace(audit, items=tuple(replace(item, id=f"k{number}") for number, item in lost))
        asyncio.run(_measure(Worklist([audit], store)))


if __name__ == "__main__":
    main()
