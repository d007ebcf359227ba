"""Learners, or a person, playing a game round after round."""
