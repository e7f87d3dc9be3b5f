"""The supervisor, which runs inside the boundary. Only the standard library is there."""
