"""Measure detectors on a labeled corpus."""
