"""The Datasette site that shows a catalog."""
