"""Scores the product against labelled compactions. Run it with `make evaluate`."""
