"""The models of Ferner and Wegenkittl's paper.

Where they depart from it, or settle what it leaves open:

- λ is the MaxEnt's weight times idf over the median norm of the training sentences: what one occurrence adds to a
  topic's score. The paper derives its emissions for word counts, but trains on normalised tf-idf, and the unscaled
  weights mostly give a model that is worse than the MaxEnt alone.
- `SGDClassifier(loss="log_loss", alpha=1e-5, class_weight="balanced")`, seeded, is today's spelling of the paper's
  settings. They are unstable on a corpus of a dozen sentences. From a million sentences times topics, a kernel takes
  the same steps for all topics at once, and scores differ as they would under another seed.
- An unseen word is equally likely under every topic. The paper does not say.
- α runs up to 100,000, on a log scale, because it is added to counts of words and matters only near their size. It
  changes the transitions and the start, and never refits. It has no effect on the CRF.
- A sentence's probability of holding a change is exact: one minus the posterior of the paths that keep one topic.
- The CRF keeps the paper's L2 coefficient of 100, so on a small corpus it does little better than always guessing the
  largest topic. Its top words leave out the start marker and the features of the word before.
"""
