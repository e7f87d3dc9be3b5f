"""Find out, by running it, what a skill can work out."""
