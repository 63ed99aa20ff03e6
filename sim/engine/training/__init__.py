"""How the learner is trained: its practice tables, its optimiser and its course."""
