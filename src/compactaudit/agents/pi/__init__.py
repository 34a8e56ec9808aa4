"""Reads the sessions of pi."""
