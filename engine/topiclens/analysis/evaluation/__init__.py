"""Cross-validation, and the scores of models.

Near copies stay in one fold. Two documents are near copies if they differ only in spacing and case, or if they share
75% of the shorter one's shingles and a third of the longer one's. A shingle is a word with the two on either side of
it in its sentence, without punctuation. A copy of a copy joins the same group. To keep the cost linear, a document
meets others only through its 16 lowest shingles by hash, and the overlap is estimated from 128, so a pair near those
limits can be missed. Paraphrases are not found, nor is a sentence that otherwise different documents share.

Two to four labelled documents make as many folds. With one, or when a document and its copies hold over 80% of the
labels, the folds are stretches of up to ten labelled sentences instead, and near copies among those sentences stay
together. Models take each stretch for a document, so a sentence's place cannot give its label away. Ids do not
change. Such a score says how well the rest of the same document is predicted; expect less on a new one.

The paired interval takes documents as the sample, because the sentences of one go right and wrong together. If one
model gets g more of a document's n sentences right than another, its lead is Δ = Σg / Σn, with variance D / (D − 1) ·
Σ(g − Δn)² / (Σn)² over D documents, of which near copies count as one. The 95% interval uses Student's t with D − 1
degrees of freedom; for equally long documents it is the paired t-test's. It covers the choice of documents, not that
of the training folds, and is not widened for making several comparisons. The command compares its first row with each
of the others.

The confusion matrix pairs a topic that both sides have with itself, the others in their order, and what is left over
with nothing. The blind sample's wrong, missing and extra topics, and the report's changes, are paired likewise.
"""
