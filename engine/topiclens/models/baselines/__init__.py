"""The lecture's baselines."""
