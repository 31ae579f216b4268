"""Bringing sources of labels, comparing two, and settling their differences."""
