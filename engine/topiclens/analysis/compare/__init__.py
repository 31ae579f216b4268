"""Two sources of labels, side by side."""
