"""What the story of the paper's method computes."""
