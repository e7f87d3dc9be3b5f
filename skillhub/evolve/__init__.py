"""Find what is wrong with a skill, mend it, and let a change in only on evidence."""
