"""Games and strategies to and from files."""
