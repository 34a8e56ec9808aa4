"""Audits many sessions at once, and pools the counts."""
