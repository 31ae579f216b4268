"""Models that learn from sentence labels and label every word."""
