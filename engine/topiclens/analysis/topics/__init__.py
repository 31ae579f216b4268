"""What the topics are like: their words, their places and their order."""
