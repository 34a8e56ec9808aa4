"""Writes the README's picture of the labelling screen."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from compactaudit.audit.pipeline import audit_file
from compactaudit.demo.sample import unpack
from compactaudit.labelling.screen.app import LabelApp
from compactaudit.labelling.store import Store
from compactaudit.labelling.worklist import Worklist

_PICTURE = Path(__file__).parent.parent / "docs" / "images" / "label.svg"
_SIZE = (120, 26)


async def _screen(worklist: Worklist) -> str:
    """The screen on the first statement of the user's that has lost a detail, or else on the first item."""
    app = LabelApp(worklist)
    weakened = (n for n, entry in enumerate(worklist.shown) if entry.item.is_known and entry.item.missing)
    worklist.move(next(weakened, 0))
    async with app.run_test(size=_SIZE) as pilot:
        await pilot.pause()
        return app.export_screenshot(simplify=True)


def main() -> None:
    """Write the picture. The labels in it go to a store that is thrown away."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, Store(Path(folder, "labels.sqlite3")) as store:
        svg = asyncio.run(_screen(Worklist(audit_file(*unpack(Path(folder))), store)))
    # The export would load its font from the web.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "Menlo, Consolas")
    _PICTURE.write_bytes("".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip()).encode())
    print(f"Wrote {_PICTURE}")


if __name__ == "__main__":
    main()
