"""The workspace: corpora and the log of decisions, in one SQLite file."""
