"""Games too large to write down, given by their best responses."""
