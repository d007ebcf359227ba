"""Combining forecasts, and choosing among algorithms."""
