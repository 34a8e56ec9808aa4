"""Finds the statements of a conversation, and says whether a text still says one."""
