"""The skill itself: finding it, reading it within limits, and the text inside its files."""
