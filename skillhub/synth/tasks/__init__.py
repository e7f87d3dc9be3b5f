"""Turn what was run into requests, solutions and checkers."""
