"""This machine: our own folders, git checkouts, files and processes."""
