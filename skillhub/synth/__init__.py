"""Make verified tasks and trajectories from skills."""
