"""Public corpora: their layouts, and how they are fetched."""
