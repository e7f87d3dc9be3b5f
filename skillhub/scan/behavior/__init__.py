"""Run a skill in the sandbox, and put what it did to the same rules as what it says."""
