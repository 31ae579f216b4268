"""Changing labels and topics, and what has changed."""
