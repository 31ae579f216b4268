"""What a sentence says of each of its topics. For English.

Each topic of a sentence, a *mention*, gets its sentiment from the clause that speaks of it.

1. Which words. IBM's Model 1 takes each word to come from one of its sentence's topics, or from none. It learns from
   the topics and their names, and needs no sentiment. A word's weight fades with its distance from the topic's words,
   and nothing reaches past a "but".
2. Which clause. Clauses of two words or more compete by those words and, with the encoder, by their likeness to the
   topic's sentences. The winner is the clause that pages mark.
3. The guess with no labels adds up the valence of the nearby words in VADER's lexicon (Hutto and Gilbert, 2014),
   negation and contrast. The encoder adds where the clause lies between 24 model-written pairs of praise and
   complaint. The mood of the document counts only as far as the sentence leans by itself. A weak leaning is neutral,
   and mixed is never guessed. Text that does not look English is all neutral.
4. Labels train a logistic regression that starts from that guess, so a few corrections move it a little and many
   replace it. It reads the same signs, the words and word pairs near the topic, in the clause and in the sentence,
   the topic, and the vectors of the clause, the sentence and the rest of the document. It learns from about 20,000
   mentions at most, in any language.
5. The audit judges each label by a regression that saw no sentiment of its fold. The score is the log odds against
   the label. Praise for complaint counts in full and other differences a fifth, since careful annotators differ on
   neutral. A label is suspect above odds of 2. With fewer than 30 mixed labels, those are not judged.

The model leaves out what does not pay. Character n-grams, a Gaussian kernel, self-training, more pairs of praise and
complaint, and TextBlob's lexicon beside VADER's each gain under a point on the training files.
"""
