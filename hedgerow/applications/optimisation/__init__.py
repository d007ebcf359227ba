"""Packing, covering, flows and cuts by multiplicative weights."""
