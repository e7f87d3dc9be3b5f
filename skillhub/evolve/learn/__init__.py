"""Read agents' logs, tell what a skill did for them, and propose what they keep finding out."""
