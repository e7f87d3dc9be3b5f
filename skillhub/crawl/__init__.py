"""The places that skills come from."""
