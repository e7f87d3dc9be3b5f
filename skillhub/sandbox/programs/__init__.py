"""The stand-in programs. Each file runs alone in the sandbox, under each of its names."""
