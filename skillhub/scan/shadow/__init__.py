"""Readers that obey a skill in the sandbox: a model, or a literal follower."""
