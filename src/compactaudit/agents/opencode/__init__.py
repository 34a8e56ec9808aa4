"""Reads the sessions of OpenCode, from its database or from an export."""
