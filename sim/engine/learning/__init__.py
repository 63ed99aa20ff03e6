"""The learner's part of a kernel: what it sees, how it chooses, and what a game teaches it."""
