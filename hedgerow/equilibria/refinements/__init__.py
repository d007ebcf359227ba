"""Choosing among a game's equilibria."""
