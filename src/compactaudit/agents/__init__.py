"""Reads coding agents' sessions. Only an agent's own folder knows its files, tools and folders."""
