"""Queues: what is in each, its filters, and how far a reviewer is."""
