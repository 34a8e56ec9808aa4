"""Trains the statement model, and compares it with other approaches."""
