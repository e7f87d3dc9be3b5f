"""From units to facts, from facts to findings, from findings to a verdict."""
