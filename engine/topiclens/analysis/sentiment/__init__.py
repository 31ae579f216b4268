"""Sentiment by topic for a whole corpus: guesses where there is no label, and labels that look wrong."""
