"""Finds the names and statements of a conversation."""
