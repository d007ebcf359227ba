"""Sizes, and the betting tree that they make."""
