"""Reads the rollout files of Codex."""
