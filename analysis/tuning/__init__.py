"""The tuner: the smallest change that meets a study's targets, and a bot's strongest weights."""
