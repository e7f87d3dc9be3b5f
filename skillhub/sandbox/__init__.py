"""Run hostile code with no way out, and record what it does."""
