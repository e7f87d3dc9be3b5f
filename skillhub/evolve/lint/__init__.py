"""Where a skill's text and its scripts disagree, and where a script is broken. Nothing is run."""
