"""Games written as rules in Python, and the tree of histories that they flatten to."""
