"""A report as data, and how that becomes HTML or Markdown."""
