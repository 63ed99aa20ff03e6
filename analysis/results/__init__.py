"""The figures of one design, and the differences between two."""
