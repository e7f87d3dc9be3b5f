"""Verified tasks, checkers and trajectories from skills."""
