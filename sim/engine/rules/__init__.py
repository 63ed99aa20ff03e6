"""What a game's rules are written with: the state, chance, piles and endings."""
