"""The Datasette plugin that shows a catalog."""
