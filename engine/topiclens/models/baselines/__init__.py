"""The lecture's baselines.

The lecture's parts of speech and adjectives are left out, because they need a tagger for each language. Its word list
also drew on the test data, where ours sees only the training folds. The SVM's vectors are scaled so that the median
has length 1.

This is the accuracy on Pang and Lee's polarity data v2.0, from `topiclens evaluate --folds 3 --min-df 4`. In brackets
are the lecture's figures, for an earlier set of 1,400 reviews. The word lists score 68.45 with 18% ties (69 with 16%).

    Features                                 Naive Bayes     MaxEnt          SVM
    counts                                   81.20 (78.7)    82.75           79.40 (72.8)
    presence                                 82.20 (81.0)    85.55 (80.4)    86.10 (82.9)
    presence --bigrams --max-words 16165     84.05 (80.6)    86.40 (80.8)    85.95 (82.7)
    presence --max-words 2633                82.80 (80.3)    83.85 (81.0)    84.85 (81.4)
    presence --position                      82.40 (81.0)    85.35 (80.1)    85.60 (81.6)
    tfidf                                    78.80           85.10           84.70
"""
