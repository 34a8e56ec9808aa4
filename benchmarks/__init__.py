"""Times every command against its target. Run it with `make bench`."""
