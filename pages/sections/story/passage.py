"""What the story shows of one passage."""

from typing import Any

import numpy as np

from topiclens.analysis.story.walkthrough import Walkthrough, count_changes
from topiclens.models.paper.transitions import smooth
from topiclens.models.settings import PAPER_ALPHA


def passage_data(walk: Walkthrough) -> dict[str, Any]:
    """The `Passage` of `web/story/types.js`."""
    lead, topics = walk.weights[:, 0] - walk.weights[:, 1], walk.leading_topics
    return {
        "words": walk.words,
        "focus": [walk.focus.start, walk.focus.stop],
        "isCut": walk.is_cut,
        "sentenceTopic": walk.sentence_topic,
        "pair": walk.pair,
        "leads": [None if np.isnan(one) else one for one in lead.tolist()],
        "topWords": walk.top_words,
        "alone": walk.alone.tolist(),
        "aloneChanges": count_changes(walk.alone),
        "stayShare": walk.stay_share,
        "leading": topics,
        "transitions": smooth(walk.transitions.astype(float), PAPER_ALPHA)[np.ix_(topics, topics)].tolist(),
        "probabilities": walk.probabilities[:, topics].T.round(3).tolist(),
        "viterbi": walk.viterbi.tolist(),
        "posterior": walk.posterior.tolist(),
        "changes": [count_changes(path) for path in walk.posterior],
    }
