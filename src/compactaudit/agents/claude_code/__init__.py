"""Claude Code's files: finding them, reading them, and rebuilding the context on each side of a compaction."""
