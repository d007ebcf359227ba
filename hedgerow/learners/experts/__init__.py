"""Stand-alone learners that see every action's loss."""
