"""Getting lost reasoning back: a brief for the running session, notes that outlast it, and a lint for those notes."""
