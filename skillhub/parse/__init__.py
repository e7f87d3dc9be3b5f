"""From documents to units of analysis: Markdown, syntax trees, configuration, decoders."""
