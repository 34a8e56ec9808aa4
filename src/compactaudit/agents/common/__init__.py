"""What the readers of pi, OpenCode and Codex share.

Each of these agents records exactly what a compaction keeps. So its reader only turns records into entries and
follows the context, and `EntryTranscript` makes the two sides of each compaction from that.
"""
