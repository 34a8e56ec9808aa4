"""Finds the secrets in a text. Each module yields the spans of one kind, and `masking` hides them."""

Span = tuple[int, int]
"""The start and end of a secret."""
