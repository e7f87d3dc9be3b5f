"""Compare two versions of some skills."""
