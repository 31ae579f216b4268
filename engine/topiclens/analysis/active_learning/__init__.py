"""Labelling a corpus from nothing: the guess so far, what to label next, and when to stop.

The guess is the default model, given the topics' names and descriptions. It is trained again after 4 new labels at
first, and after 20 at most.

- The queue first looks for two examples of each topic. After that every third choice seeks one of the rarest topics.
  The others take the sentence that would clear up the most uncertainty, in itself and in sentences like it that no
  label covers.
- With several topics, the uncertainty is that of the whole set, and a guess is right only if its whole set is.
- Every fourth item is random, in the order of a hash. Only the unbroken start of that order is scored, so skipping
  hard sentences cannot raise the score.
- The learning curve scores those sentences in four folds, with all the labels and with the first half, quarter and
  eighth of them. Its interval is exact (Clopper-Pearson), at 95%.
"""
