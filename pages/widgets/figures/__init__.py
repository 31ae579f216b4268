"""Charts and heatmaps, and what the engine computes for them."""
