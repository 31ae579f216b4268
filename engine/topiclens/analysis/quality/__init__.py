"""How good the labels are, and where they are bad: what the Overview, the report and `topiclens check` all show.

- A slice is a value of a column, whatever its letter case and spacing. Times count by their day. An annotator's slice
  holds the sentences whose imported label they gave. Where over 1% of the votes lost, annotators have no slices.
- Its interval is Wilson's, at 95%. Errors come in runs, so the sentences are first divided by a design effect:
  Kish's, from the correlation inside documents, or the slice's own if it has eight documents and that is larger.
- It stands out if it has more suspects than its mix of topics explains, by the test of Mantel and Haenszel under the
  same design effect, at 1% divided by the column's number of slices. Each column is tested on its own.
- The errors that the next 100 reviews would find are an 80% range. A suspect's true log odds of being wrong are taken
  as *shift* + *slope* · the audit's, whose chance is capped at 98%. At first the shift is normal, with mean −0.3 and
  standard deviation 1.2, and the slope is ¼, ½, ¾ or 1. Bayes' rule updates both from up to 300 suspects that have
  been settled since the last training. Errors come in runs, so n reviews in one document count as √n / 2, and the
  count's variance is doubled.
- The verdict gives an error rate only from the blind sample, and calls it rough below 100 answers.

The blind sample is a random order of the labelled sentences, seeded by the data's hash. An error rate is the share of
answered sentences whose label differs from the answer, with an exact (Clopper-Pearson) 95% interval. A newer version
shuffles its new sentences into that order. From then on only the unbroken start of the answers counts, and none does
while there is a gap among the first 100.
"""
