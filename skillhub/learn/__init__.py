"""Learning from labeled skills: corpora, splits and training."""
