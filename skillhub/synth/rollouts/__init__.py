"""Let a model attempt tasks, and learn from how it did."""
