"""What can be learned from gold labels and out-of-fold predictions."""
