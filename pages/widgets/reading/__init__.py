"""The reader, and the texts that pages put in it."""
