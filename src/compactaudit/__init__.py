"""Find out what a Claude Code compaction dropped, and whether git or the notes still hold it."""
