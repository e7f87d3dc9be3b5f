"""Make and vary inputs that look like a real user's."""
