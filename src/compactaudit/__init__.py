"""Find out what a coding agent's compaction dropped, and whether git or your notes still hold it.

The names below are the library. `docs/library.md` shows them in use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from compactaudit.errors import CompactAuditError
from compactaudit.version import __version__

if TYPE_CHECKING:
    from compactaudit.agents.sessions import list_sessions
    from compactaudit.api import audit_session, trace_session
    from compactaudit.model import (
        Audit,
        Basis,
        Compaction,
        Evidence,
        Family,
        Fate,
        Item,
        KeptBy,
        Kind,
        Label,
        Options,
        Scope,
        Session,
        Share,
        Speaker,
        Survival,
        Tally,
    )

__all__ = [
    "Audit",
    "Basis",
    "CompactAuditError",
    "Compaction",
    "Evidence",
    "Family",
    "Fate",
    "Item",
    "KeptBy",
    "Kind",
    "Label",
    "Options",
    "Scope",
    "Session",
    "Share",
    "Speaker",
    "Survival",
    "Tally",
    "__version__",
    "audit_session",
    "list_sessions",
    "trace_session",
]

_MODULE_OF = {"audit_session": "api", "trace_session": "api", "list_sessions": "agents.sessions"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Each part is imported on first use, so that the program starts quickly.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF.get(name, 'model')}"), name)
