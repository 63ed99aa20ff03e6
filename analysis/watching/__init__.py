"""Games that are watched step by step, for what they are like to play."""
