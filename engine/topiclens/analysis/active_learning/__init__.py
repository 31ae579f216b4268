"""Labelling a corpus from nothing: the guess so far, what to label next, and when to stop."""
