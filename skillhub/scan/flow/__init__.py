"""Follow values through code without running it, and record what the code would do."""
