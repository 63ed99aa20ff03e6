"""The loop that plays games and adds them up, with its checks and its tree search."""
