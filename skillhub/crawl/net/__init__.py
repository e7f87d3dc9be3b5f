"""Fetch over HTTP and git, where an index chose the address and cannot be trusted."""
