"""What a learner does at one decision. Each module reads as its paper's formula."""
