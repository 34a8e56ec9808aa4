"""The notes: where they are kept, how each is dated, and what they held."""
