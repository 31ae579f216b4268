"""Which gold labels are likely to be wrong.

Wrong labels come in kinds: lone slips, whole passages, and habits. The audit makes one ranking without being told
which kind a corpus has.

Base models. Each of these scores a sentence out of fold: five folds by document, or by short stretches when fewer
than five documents are labelled. None has position features. Their scores are stacked, with one weight a model
learned from the corpus's labels, so a model that says nothing of them counts for little.

- A multinomial MaxEnt on words and pairs of words. Its vocabulary and idf, which use no labels, come from the whole
  corpus. It is used always.
- Ridge regression on character n-grams. It is used where labels are few.
- Linear discriminant analysis of the sentence's embedding, and its cosine with each topic's name. It is used with an
  encoder.

Scorers. Three conditional logits turn those scores into a probability for the gold label. Each has about a dozen
weights, shared by all topics and learned from the corpus's own labels.

- Text sees the sentence's words and the words around it. It finds sentences that read like another topic.
- Neighbours sees the text scorer, position, and the document's other gold labels. It finds lone slips.
- Passage sees the pooled words of a run of one label, its length and position, and the labels beside it. It finds
  mislabelled passages.

Habits. Every fold learns a habit, so cross-validation agrees with it. The audit looks for a label that is common in
two places of a document, such as the opening and the closing, and rare between them. If its passages in one place
read more like another topic there than like the label elsewhere, they are *contested*, and no model trains on them.
In a corpus of a few hundred sentences a habit can go unnoticed, or be seen where there is none.

Score. A scorer's loss is −log P(gold label). A sentence in a passage of n sentences scores

    text + s · (0.6 neighbours + beyond / 2) + (1 − s) · together / 2 + 0.8 log P(topic) + (1.75 if contested) + votes

*Beyond* is what passage / √n exceeds neighbours by, if anything. *Together* is the loss of the passage's pooled
scores, which see no other label. Neighbours expose a lone slip but vouch for a wrong passage, so s follows the
corpus: the share of labels that look drawn by chance is estimated for lone sentences and for longer passages, and s
is the first over their sum. A topic is too rare to judge, and comes last, if some fold has fewer than five of its
sentences to learn from. The queue joins adjacent sentences that have the same label and the same suggestion into one
passage.

Other sources. Imported annotators, columns to compare with and sources that were brought all count as *votes*: the
log of how much likelier what they say is if the label is wrong. Each source gets a matrix of confusions (Dawid and
Skene), fitted by expectation-maximisation from the audit's own doubts, so a random source says next to nothing. Two
weights from 0 to 1 guard against sources that were made from gold:

- A source counts as far as its dissent grows with the audit's own score. Gold with noise added therefore counts for
  little.
- Its agreement counts in full only if it dissents from half of the doubted labels. A copy of gold therefore changes
  no score.

One annotator's vote for the gold label is set aside as its author's. Once a label is corrected its annotators' votes
no longer count, and nor does what any source says of a topic that was merged away. With several topics, a source
gives a topic that belongs as often as it agrees with gold beyond chance (at most 0.9), and otherwise each topic at
its own rate.

A user's `pred_probs` are stacked as one more base model. If they repeat 98% of the labels they may have learned them,
and only their choices count, as a source.

Suspect. The chance that a label is wrong is taken as 1 / (1 + exp(3 − score)). A label is *suspect* if that is above
30% and the text or the neighbours scorer prefers another topic; a passage is also judged as a whole, by its mean
score. These are the labels for which Review offers another topic. One that a review had settled before the training
is not counted or queued again. The chance is rough, and a share of suspects is no error rate:
with nothing planted, it runs from 3% in MedQuAD to 9% in OpoSum.

Openings in the pair view. A two-topic MaxEnt learns the other topic against the label's passages that do not open a
document, and then scores those that do. Up to two sentences may precede an opening. On the model-written sample, all
31 planted openings rank above all 8 true opening verdicts.

Where a corpus allows several topics, the audit compares each sentence's set with the sets that are one edit away. "No
topic" is a set like any other.

Base models score each topic, and "no topic", out of fold. The MaxEnt and the discriminant analysis above take a
sentence as one example for each of its topics. Up to 4,000 labelled sentences, two kernel ridge regressions join
them: one on words and character n-grams, and one on the embedding.

The odds of a topic, given the sentence's other topics, come from one logistic regression whose weights all topics
share. It sees the base scores; their sums over the topic's group, and over the topics that share the rest of its
name; the topics nearby in the document; the sentence's place and length; and how many other topics the sentence has,
and how they are related to this one. These odds compare any two sets.

Kinds. An error is taken to drop any true topic alike, and to draw a false one by its share of all labels. For a set
S, with a among its topics and b among the others, each kind makes S likelier by this ratio:

- Wrong (b in the place of a): Σ share(a) / size · P(S − a + b) / P(S)
- Extra (without a): Σ share(a) · P(S − a) / P(S)
- Missing (with b): Σ 1 / (size + 1) · P(S + b) / P(S)

How common each kind is, is learned from the corpus, as the weights of a mixture. A kind's own ranking goes by its
ratio. The common ranking adds the three, each times its rate, and names the kind that counts most, with its likeliest
edit.

Suspect. The edit must make a likelier set, and the chance of an error must be above 30%: at the learned rates, or at
a rate of about 5% for that kind, because the models learn common errors as if they were right. No topic is too rare
to judge, since its small share already protects it. Contested passages are not learned from, and where the main
topics show a habit, that is the doubt. After a merge, a doubt ends if its edit no longer applies.
"""

from topiclens.analysis.audit.habits import Habit, find_habits
from topiclens.analysis.audit.openings import Opening, rank_openings
from topiclens.analysis.audit.queue import Item, queue_items
from topiclens.analysis.audit.ranking import rank_errors
from topiclens.analysis.suspicion import Kind, Reason, Suspicion

__all__ = [
    "Habit",
    "Item",
    "Kind",
    "Opening",
    "Reason",
    "Suspicion",
    "find_habits",
    "queue_items",
    "rank_errors",
    "rank_openings",
]
