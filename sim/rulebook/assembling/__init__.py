"""From checked programs to the instructions and tables of one design."""
