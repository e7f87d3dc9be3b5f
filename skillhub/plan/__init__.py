"""What to run of a skill, with which inputs, and how far each run got."""
