"""Find what a skill computes, by running it."""
