"""The ranking of likely label errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from topiclens.analysis.audit.base_models import from_encoder, from_text, out_of_fold, pool
from topiclens.analysis.audit.edits import rank_edits
from topiclens.analysis.audit.habits import contested_passages
from topiclens.analysis.audit.maxent import word_bags
from topiclens.analysis.audit.scorers import by_neighbours, by_passage, by_text, labels_at
from topiclens.analysis.audit.scoring import LEAST_CHANCE, LogProbs, against_label, chance_wrong, score_labels
from topiclens.analysis.audit.set_models import indicators
from topiclens.analysis.audit.sources import Ballot, ballots, from_sources
from topiclens.analysis.audit.stacking import one_hot
from topiclens.analysis.evaluation.folds import FOLDS, assign_folds, require_two_topics
from topiclens.analysis.suspicion import Kind, Reason, Suspicion
from topiclens.analysis.topics.passages import Passages, run_means
from topiclens.arrays import Bools, Floats, Ints, Progress, members
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.order import standard_order
from topiclens.errors import TopicLensError

FEWEST_EXAMPLES = 5
"""A topic is too rare to judge if some fold has fewer of its sentences than this to learn from."""


def rank_errors(
    corpus: Corpus,
    progress: Progress | None = None,
    *,
    encoder: str | None = None,
    outside: Sequence[Floats] = (),
    sources: Sequence[Annotations] = (),
    only: Kind | None = None,
) -> Suspicion:
    """Score every gold label. The corpus needs labelled sentences of two topics.

    `encoder` names a sentence encoder. Each of `outside` scores every sentence and topic, with shape (sentences,
    topics), without having seen the sentence's gold label; a row of zeros says nothing. What these are worth is
    learned from the corpus. So is the worth of each of `sources`, and of those in the sentences' `votes` and
    `sources`. `only` ranks by one kind of error.
    """
    report = progress or (lambda done: None)
    report(0.0)
    require_two_topics(corpus)
    if only not in (None, Kind.WRONG) and not corpus.allows_several:
        raise TopicLensError("Each sentence of this corpus has one topic, so none can be extra or missing.")
    corpus.tokens  # noqa: B018  (once, for the corpus and its selection)
    order = standard_order(corpus)
    sentences = members(corpus.starts, order)
    corpus, outside = corpus.select(order), [scores[sentences] for scores in outside]
    cast = ballots(corpus, [one.select(sentences) for one in sources])
    if corpus.allows_several:
        found = _rank_sets(corpus, encoder, outside, cast, only, report)
    else:
        found = _rank(corpus, encoder, outside, cast, report)
    back = np.argsort(sentences)
    return Suspicion(**{name: values[back] for name, values in vars(found).items()})


def _rank_sets(
    corpus: Corpus,
    encoder: str | None,
    outside: Sequence[Floats],
    cast: Sequence[Ballot],
    only: Kind | None,
    report: Progress,
) -> Suspicion:
    """A habit lies in whole passages, which sets do not see. So it is judged on the main topics, as with one topic."""
    passages, folds = Passages.of(corpus), assign_folds(corpus, fewest_documents=FOLDS)
    contested = contested_passages(passages, word_bags(corpus.tokens), len(corpus.topics))[passages.of_sentence]
    trusted = corpus.annotations.is_labelled & ~contested
    if not contested.any() or only not in (None, Kind.WRONG):
        return rank_edits(corpus, trusted, folds, encoder, outside, cast, only, report)
    edits = rank_edits(corpus, trusted, folds, encoder, outside, cast, only, lambda done: report(done / 2))
    main = _rank(corpus, encoder, outside, (), lambda done: report((1 + done) / 2))
    is_habit = (main.reason == Reason.HABIT) & ~indicators(corpus)[np.arange(len(contested)), main.suggested]
    odds = logit(main.probability.clip(1e-6, 1 - 1e-6))
    habits = replace(main, score=odds, kind_score=odds)
    return Suspicion(**{name: np.where(is_habit, vars(habits)[name], own) for name, own in vars(edits).items()})


def _rank(
    corpus: Corpus, encoder: str | None, outside: Sequence[Floats], cast: Sequence[Ballot], report: Progress
) -> Suspicion:
    labels, topics, folds = corpus.labels, len(corpus.topics), assign_folds(corpus, fewest_documents=FOLDS)
    labelled, passages = labels != UNLABELLED, Passages.of(corpus)
    passage_of, bags = passages.of_sentence, word_bags(corpus.tokens)
    contested = contested_passages(passages, bags, topics)[passage_of]
    trusted = labelled & ~contested
    models = from_text(corpus, bags, trusted) + (from_encoder(corpus, encoder) if encoder else [])
    report(0.3)
    scores = out_of_fold(models, topics, trusted, folds, lambda done: report(0.3 + 0.55 * done))
    del bags, models
    log_ratios = pool([*scores, *outside], labels, trusted)
    del scores
    text = by_text(corpus, log_ratios, trusted)
    log_probs = LogProbs(text, by_neighbours(corpus, text, trusted), *by_passage(corpus, passages, log_ratios, trusted))
    report(0.95)

    score = score_labels(labels, passages, log_ratios, log_probs, contested)
    votes = from_sources(corpus, cast, score)
    score = score + against_label(votes.log_likelihoods, labels)
    suggested, reason = _suggest(corpus, passages, log_probs, votes.log_likelihoods, score)
    in_one_piece = (reason == Reason.PASSAGE) | (passages.lengths == 1)[passage_of]
    reason[contested & in_one_piece & _reads_like(text, suggested, labels, passages)] = Reason.HABIT

    too_rare = labelled & _too_rare(labels, folds.of_sentence, topics)[labels]
    if too_rare.any() and (judged := labelled & ~too_rare).any():
        score[too_rare] += score[judged].min() - score[too_rare].max() - 1
    score[~labelled] = -np.inf
    reason[too_rare] = Reason.TOO_RARE
    reason[~labelled] = Reason.NONE
    probability = np.where(too_rare, 0, chance_wrong(score)).astype(np.float32)
    dissent = votes.counts[np.arange(len(labels)), suggested] * (suggested != labels)
    report(1.0)
    return Suspicion(
        score.astype(np.float32),
        suggested.astype(np.int16),
        reason.astype(np.int8),
        too_rare,
        labels.copy(),
        probability,
        dissent,
        score.astype(np.float32),
    )


def _too_rare(labels: Ints, fold_of: Ints, topics: int) -> Bools:
    labelled = labels != UNLABELLED
    counts = np.zeros((FOLDS, topics), dtype=np.int64)
    np.add.at(counts, (fold_of[labelled], labels[labelled]), 1)
    return np.asarray(counts.sum(axis=0) - counts.max(axis=0) < FEWEST_EXAMPLES)


def _reads_like(text: Floats, topics: Ints, labels: Ints, passages: Passages) -> Bools:
    """For each sentence, whether its whole passage reads more like `topics` than like its label."""
    rows = np.arange(len(labels))
    return (run_means(text[rows, topics] - text[rows, labels], passages.starts) > 0)[passages.of_sentence]


def _suggest(
    corpus: Corpus, passages: Passages, log_probs: LogProbs, votes: Floats, score: Floats
) -> tuple[Ints, Ints]:
    """The suggestion and the reason for each sentence. A doubted passage has one for all its sentences."""
    labels, passage_of, text = corpus.labels, passages.of_sentence, log_probs.text
    own, rows = one_hot(labels, len(corpus.topics)) > 0, np.arange(len(labels))
    together = text + log_probs.neighbours + 2 * votes  # each scorer counts half
    outvoted = (text.argmax(axis=1) != labels) | (together.argmax(axis=1) != labels)
    doubted = outvoted & ((chance_wrong(score) > LEAST_CHANCE) | (labels == UNLABELLED))
    suggested = np.where(doubted, np.where(own, -np.inf, together).argmax(axis=1), labels)
    like_previous, like_next = suggested == labels_at(corpus, -1), suggested == labels_at(corpus, 1)
    reads_so = text[rows, suggested] > text[rows, labels]
    voted_so = votes[rows, suggested] > votes[rows, labels]
    reason = np.select(
        [~doubted, voted_so & ~reads_so, like_previous & like_next, like_previous | like_next, reads_so],
        [Reason.NONE, Reason.VOTES, Reason.SLIP, Reason.BOUNDARY, Reason.WORDS],
        Reason.CONTEXT,
    )

    as_one = (run_means(text + 2 * votes, passages.starts) + log_probs.passage_topics).argmax(axis=1)[passage_of]
    mostly_outvoted = run_means(outvoted.astype(np.float32), passages.starts) >= 0.5
    suspect = mostly_outvoted & (chance_wrong(run_means(score, passages.starts)) > LEAST_CHANCE)
    several = (passages.lengths > 1) & (passages.labels != UNLABELLED)
    whole = (several & suspect)[passage_of] & (as_one != labels)
    its_reason = np.select(
        [_reads_like(logs, as_one, labels, passages) for logs in (text, votes)],
        [Reason.PASSAGE, Reason.VOTES],
        Reason.CONTEXT,
    )
    return np.where(whole, as_one, suggested), np.where(whole, its_reason, reason)
