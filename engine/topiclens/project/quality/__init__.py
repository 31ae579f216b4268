"""How good the labels are: the overview, the blind sample and the annotators."""
