"""Tables from CSV, XLSX and ODS files, read as a game declares them."""
