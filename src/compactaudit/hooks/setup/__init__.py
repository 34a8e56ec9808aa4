"""Puts the hooks and the skill in Claude Code's folders, checks them, and takes them out."""
