"""What `encoder="auto"` comes to. The commands, Python and the app all ask here."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np

from topiclens.arrays import Progress
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.encoder import AUTO, DEFAULT_ENCODER, NO_ENCODER, open_encoder
from topiclens.encoder.encoder import NO_RUNTIME, has_runtime
from topiclens.encoder.english import looks_english
from topiclens.encoder.offline import recent_failure
from topiclens.encoder.sources import download_notice
from topiclens.errors import TopicLensError

MOST_NEW_SENTENCES = 20_000
"""What a command or a call encodes without being asked: about a minute on two cores, with their clauses."""

_FEW_LABELS = 2000
_FREQUENT_CHANGES = 0.3  # of sentences, against the one before


def encoder_setting(given: str | None = AUTO) -> str | None:
    """An encoder's name, `AUTO`, or None for no encoder. TOPICLENS_ENCODER stands in for `AUTO`."""
    if given == AUTO:
        given = os.environ.get("TOPICLENS_ENCODER", "").strip() or AUTO
    return None if not given or str(given).lower() == NO_ENCODER else given


def is_likely_to_help(corpus: Corpus, for_sentiment: bool = False) -> bool:
    """For English text where words and neighbours say too little.

    That is so with few labels, with a topic that changes often, and for sets of topics and for sentiment.
    """
    is_needed = np.count_nonzero(corpus.labels != UNLABELLED) < _FEW_LABELS or _changes_often(corpus)
    has_more = for_sentiment or corpus.has_sentiment or corpus.allows_several
    return bool(is_needed or has_more) and looks_english(corpus.texts)


def _changes_often(corpus: Corpus) -> bool:
    """A lone label inside a passage does not count. It may be a slip, and each of those would add two changes."""
    labels, labelled = corpus.labels, corpus.labels != UNLABELLED
    pairs = labelled[1:] & labelled[:-1] & (np.diff(corpus.document_of) == 0)
    changes = pairs & (np.diff(labels) != 0)
    stays = np.pad(pairs & ~changes, 1)
    is_lone = changes[:-1] & changes[1:] & (labels[:-2] == labels[2:]) & (stays[:-3] | stays[3:])
    changes &= ~(np.pad(is_lone, (0, 1)) | np.pad(is_lone, (1, 0)))
    return bool(changes.sum() >= _FREQUENT_CHANGES * pairs.sum())


def known_obstacle() -> str | None:
    """Why the default encoder cannot be had, as far as that is known without trying."""
    if not has_runtime():
        return NO_RUNTIME
    cause = recent_failure()
    return cause if cause and not open_encoder(DEFAULT_ENCODER).is_downloaded else None


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)


def encoder_for(
    given: str | None,
    corpora: Sequence[Corpus],
    *,
    for_sentiment: bool = False,
    say: Callable[[str], None] = _say_once,
    bar: Callable[[str], AbstractContextManager[Progress | None]] = lambda _: nullcontext(),
    asking: str = f'encoder="{DEFAULT_ENCODER}"',
) -> str | None:
    """The name of the encoder to use on `corpora`, of which the first is learned from. `AUTO` never fails.

    `say` is told of a download, and of why an encoder that would help is left out. `asking` is how to insist on it.
    """
    if (setting := encoder_setting(given)) != AUTO:
        return setting
    if not is_likely_to_help(corpora[0], for_sentiment):
        return None
    if obstacle := known_obstacle():
        if obstacle == NO_RUNTIME:  # a download's failure was told when it happened
            say(f"Going on without the encoder. {obstacle}")
        return None
    encoder = open_encoder(DEFAULT_ENCODER)
    if (new := encoder.missing([text for corpus in corpora for text in corpus.texts])) > MOST_NEW_SENTENCES:
        say(f"The encoder would help here, but {new:,} sentences take minutes to encode. {asking} does that, once.")
        return None
    try:
        encoder.require_cache()
        if not encoder.is_downloaded:
            say(download_notice(DEFAULT_ENCODER))
        with bar("Loading the encoder") as progress:
            encoder.load(progress, is_optional=True)
    except TopicLensError as error:
        say(f"Going on without the encoder; {asking} tries again. {error}")
        return None
    return DEFAULT_ENCODER
