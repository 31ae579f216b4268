"""The numerical routines that models share."""
