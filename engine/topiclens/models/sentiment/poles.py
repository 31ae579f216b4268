"""Model-written praise and complaint. The line between them in an encoder's space tells the two apart."""

import numpy as np

from topiclens.arrays import Floats
from topiclens.encoder import open_encoder

_OPPOSITES = (
    ("I love it.", "I hate it."),
    ("This is excellent.", "This is terrible."),
    ("It works perfectly.", "It does not work."),
    ("I highly recommend it.", "Stay away from it."),
    ("Worth every penny.", "A waste of money."),
    ("I am very happy with it.", "I am very disappointed with it."),
    ("The quality is great.", "The quality is poor."),
    ("It is easy to use.", "It is hard to use."),
    ("It is fast and smooth.", "It is slow and keeps stalling."),
    ("It is nice and quiet.", "It is too loud."),
    ("It is sturdy and well made.", "It is flimsy and badly made."),
    ("Still going strong after years.", "It broke after a month."),
    ("I have had no problems at all.", "I have had one problem after another."),
    ("They were friendly and helpful.", "They were rude and unhelpful."),
    ("They took care of it right away.", "We had to wait forever."),
    ("The price is very reasonable.", "It is overpriced."),
    ("It looks beautiful.", "It looks ugly."),
    ("It is bright and clear.", "It is dim and blurry."),
    ("It is comfortable.", "It is uncomfortable."),
    ("It was fresh and delicious.", "It was stale and bland."),
    ("It has everything I need.", "It lacks what I need."),
    ("I would buy it again.", "I had to send it back."),
    ("Better than I expected.", "Not as good as I expected."),
    ("The best I have ever had.", "The worst I have ever had."),
)


def praise_of(vectors: Floats, encoder: str | None) -> Floats:
    """For each vector, where it lies on that line: at -0.5 for the average complaint, and at 0.5 for praise."""
    if encoder is None:
        return np.zeros(len(vectors), np.float32)
    praise, complaint = (
        open_encoder(encoder).vectors(texts).mean(axis=0, dtype=np.float32) for texts in zip(*_OPPOSITES, strict=True)
    )
    line = praise - complaint
    return np.asarray((vectors - (praise + complaint) / 2) @ line / (line @ line))
