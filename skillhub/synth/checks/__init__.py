"""The standalone checker, and the gates that a task must pass."""
