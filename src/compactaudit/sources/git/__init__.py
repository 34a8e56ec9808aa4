"""Git history: read once into an index, then asked about any number of names."""

from compactaudit.sources.git.repositories import Repositories

__all__ = ["Repositories"]
