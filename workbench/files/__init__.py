"""A design's files: their draft, their history, and edits to them. Nothing here runs a game."""
