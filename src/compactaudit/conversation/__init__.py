"""What every agent's reader yields: messages, calls with a role, and the two sides of a compaction."""
