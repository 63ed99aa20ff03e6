"""Reading what a designer writes: studies, sheets and game files."""
