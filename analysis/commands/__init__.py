"""A file for each command, as Python calls it."""
