"""A language model's second opinion on the uncertain skills. See docs/judge.md."""
