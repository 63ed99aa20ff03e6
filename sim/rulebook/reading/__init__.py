"""From the sentences of a rules file and its cards to checked programs, and back to words."""
