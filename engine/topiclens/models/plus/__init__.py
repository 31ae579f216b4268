"""ME+HMM+: a CRF over sentences chooses each sentence's topic, then a chain over its clauses labels the words.

1. Sentences. The base models below are stacked into one probability for each topic.
2. Clauses. Each sentence is cut at clause marks, brackets and conjunctions, with at least three words on either side.
   A second chain labels the clauses from a MaxEnt's word weights, the clause's character n-grams and embedding, the
   sentence's probabilities and the topics on either side. A clause's own scores say only *where* in a sentence a
   topic lies, and a split always has the sentence's topic in one of its parts.

The base models are these:

- CRF: a linear-chain CRF on words, four-letter stems, length and place in the document. It is used always.
- N-grams: ridge regression on character 3- to 5-grams, of the sentence and of its neighbours. It is used up to 2,500
  labels.
- Embedding: linear discriminant analysis on the sentence's embedding, and on its neighbours'. It is used with an
  encoder.
- Names: the cosine between the sentence and each topic's name and description. It is used with an encoder.

Few labels. Up to 2,500 labels, each topic's name, and each sentence of its description, is a pseudo-example. An
unlabelled sentence is unknown: in training the chain runs through up to 12 of them in a row, over every topic.

Stacking. Inner folds hold out training documents: all in turn in a small corpus, and 2,000 labels in a large one. A
conditional logit on them learns a weight for each base model, so an encoder that does not help counts for nothing.
The model is then trained on everything, unless under 3% of the labels were held out.

Small topics. A sentence gets the topic with the largest probability divided by the topic's share to a power. The
power, from 0 to 0.5, is the one with the best held-out accuracy, counted twice, plus macro-F1. So the label is not
always the likeliest topic.

Probabilities. `probability` is the stacked probability of the label that was given. It is null with fewer than 50
labels, at another α than the model was trained with, and for every other model. Words and clauses have no calibrated
probability.

Changes. A logistic regression, the *detector*, decides which sentences split. Three things count most:

- Length. A long sentence has room for a second topic, also where the words do not show one.
- Disagreement. Each clause gets probabilities from its own text and its sentence's. What all clauses have in common
  is the sum, over the topics, of each topic's lowest probability. The less that is, the likelier a change.
- The share of the common topic. Clauses that agree on a large, catch-all topic are seldom mixed.

Without gold spans the detector has fixed weights, fitted to the spans of OpoSum's three corpora, and splits from 35%.
The lower c is (see below), the more it asks for, above all of a sentence with no clause mark; those two weights were
set on CODA-19, CSAbstruct and the sample. Where c is under 0.4, it only confirms the splits of the clause chain,
which by itself takes doubt about a sentence's topic for a second topic. A change of which the chain is 97% sure
always stands. With fewer than 50 labels, or only one label a document, the chain alone decides. Sentence labels
cannot say how often a change is real, so `change_probability` is null. Fitting the fixed weights to two of OpoSum's
corpora and scoring the third costs about half a point of F1.

With gold spans on 50 sentences, 10 of them with a change and 10 without, the detector is fitted to those sentences,
held out, with the fixed weights as its prior. It then also counts linking verbs, since each makes a statement of its
own. A second regression scores each cut, from the chain, the two clauses and the words at the cut. A sentence is split
from the probability that makes the expected F1 highest, which is often under 50%.

What the detector still misses is mostly a frame with no topic around a clause that has one, as in "I have found that
the pairing is slow". A ninth of OpoSum's mixed sentences have no place for a cut at all.

How it differs from the paper:

- Steps of the chain: sentences, then clauses. A topic never changes in the middle of a clause. (In the paper: words.)
- Training: the CRF's weights and transitions together. A MaxEnt on the same features scores clauses. (In the paper:
  MaxEnt alone, and counted transitions.)
- Transitions that the labels never show: learned like the others. Above 128 topics they stay as counted, so that a
  step need not visit every pair. (In the paper: smoothed by α.)
- Loss: softmax with a margin and an L2 penalty, by averaged Adagrad, seeded. (In the paper: logistic, one topic
  against the rest, topics balanced.)
- Features: presence of words and stems, by the root of idf; position; length. (In the paper: tf-idf of words.)
- An unseen word: weighs what its stem and its character n-grams weigh. (In the paper: equally likely under every
  topic.)
- Change inside a sentence: min(2c², 0.6) after a mark such as a comma; c² times that at a bare conjunction or a
  bracket. (In the paper: one rate at every word.)
- α: equation 14 in both chains, against each topic's count of sentences. It never refits. (In the paper: added to
  word-to-word counts.)
- A sentence's topic: chosen first. (In the paper: the most frequent among its words.)
- `--features`: ignored. (In the paper: counts, presence or tf-idf.)

c is the share of training sentences whose topic differs from the one before. It counts as at least 0.25 in the rates
above, and it sets the CRF's margin, min(1 + 10c, 4).

The weights shown for a word are the MaxEnt's, for the word and its stem together. A topic's top words leave out those
that it never uses, since they rank high only through a stem. The transitions shown are those counted from sentence to
sentence. The list of conjunctions is English; in other languages a sentence splits at punctuation only.
"""
