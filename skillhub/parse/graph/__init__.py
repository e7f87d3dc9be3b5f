"""The graph from a skill's documented commands to its scripts. Nothing is imported or run."""
