"""The one way to a language model, shared by every command that uses one."""
