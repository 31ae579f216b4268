"""Cross-validation, and the scores of models."""
