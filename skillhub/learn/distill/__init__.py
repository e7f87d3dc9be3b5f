"""Build the reader from a sentence encoder and labeled passages. It needs the semantic extra."""
