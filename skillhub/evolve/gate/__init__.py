"""Decide, on evidence from the old version, whether a new one may take its place."""
