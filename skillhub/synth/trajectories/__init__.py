"""Solve tasks step by step, as an agent would."""
