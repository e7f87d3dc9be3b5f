"""Mend a skill at the places that a fault, a failure or a request points to, and nowhere else."""
