"""Readers for the file formats that can carry text or code without looking like it."""
