"""What tabletune writes to disk: result folders, tables and studies."""
