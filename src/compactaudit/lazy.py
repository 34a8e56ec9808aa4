"""Regular expressions that cost nothing until they are used. Compiling them all would slow every audit's start."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Stands in for `re.compile`. A match's `re` is the compiled pattern, not this object."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
