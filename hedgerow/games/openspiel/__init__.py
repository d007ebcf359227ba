"""OpenSpiel's games in, and policies and bots out."""
