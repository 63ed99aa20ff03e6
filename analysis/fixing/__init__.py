"""A tried fix for each fault that a report finds, and fair prices."""
