"""Matrix games and trees: the games whose payoff operator fits in memory."""
