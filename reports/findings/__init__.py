"""Verdicts, in sentences."""
