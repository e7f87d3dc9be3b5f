"""Run a pure function over many items, so that no one item can stop the rest."""
