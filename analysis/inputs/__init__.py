"""Files, study texts and games, read with errors that name the cause."""
