"""Finds what was said in any session, and keeps it for those who ask."""
