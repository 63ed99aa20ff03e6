"""Real plays, set beside the simulated ones."""
