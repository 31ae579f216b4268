"""Several topics a sentence, or none: what the default model adds for a corpus that allows them.

1. Targets. Each topic is a yes-or-no target, and so is "any topic". Where names have groups, so are each group and
   each attribute: `BATTERY#QUALITY` learns from all of `BATTERY`, and from the `QUALITY` of anything.
2. Base models score every target, for the sentence and for each clause. One is a logistic regression on words, stems,
   the place in the document and the encoder's vector. Up to 8,000 labels there is also a ridge regression on
   character n-grams and, with the encoder, one with a Gaussian kernel on the vectors. Its landmarks are means of five
   similar sentences.
3. The chain of ME+HMM+ runs on the main topic, with "no topic" as one more state.
4. Stacking. A logistic regression on held-out documents turns those scores, the best clause's and the neighbouring
   sentences' into a probability for each topic. All topics share its weights, so small ones gain from large ones. A
   second pass learns from a topic's rank how many topics are usual. Another regression gives the probability of no
   topic.
5. Two thresholds are chosen on the same documents. A sentence has no topic if that is more probable than the first.
   Otherwise it has its likeliest topic, as the main one, and each other that reaches the second, up to eight. They
   maximise micro-F1, plus 0.15 times the F1s of finding the sentences with no topic and with several.
6. Spans keep to the set. Each topic claims the clause that speaks most of it, the main one first, and Viterbi shares
   out the other clauses. A topic that shares its clause with a likelier one may have no span.

A sentence's `probability` is that of its whole set being right. With fewer than 50 labels there is no threshold to
learn, so a set has one topic at most. α acts on a set only through the chain, and the decoder has no effect.
"""
