"""Make and vary the files and values that a script is run on."""
