"""Finds the names of a conversation, and says when two spellings are the same."""
