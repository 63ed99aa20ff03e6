"""What a game declares: its parameters, records and sheets, and the errors in them."""
