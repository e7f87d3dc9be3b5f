"""The library: one SQLite file of skills, their versions, profiles and families."""
