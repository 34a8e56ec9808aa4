"""Checks compactaudit against a real Claude Code, whose model is a script. `make conformance` runs it."""
