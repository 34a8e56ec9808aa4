"""Asks what would have survived had a compaction been a keep-or-drop pass."""
