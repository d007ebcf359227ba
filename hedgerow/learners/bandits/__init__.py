"""Stand-alone learners that see only the loss of the arm that they pull."""
