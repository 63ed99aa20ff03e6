"""A study: its keys, bots and targets, and the ways in which it can be varied."""
