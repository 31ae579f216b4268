"""Several topics a sentence, or none: what the default model adds for a corpus that allows them."""
