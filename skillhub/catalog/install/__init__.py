"""Copy a skill from the catalog into an agent's skills folder."""
