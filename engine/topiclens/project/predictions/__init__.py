"""What the models say of a stored corpus, and when they learn again."""
