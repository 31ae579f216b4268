"""Model-written praise, complaint and plain fact. The lines between them in an encoder's space tell them apart."""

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
_FACTS = (
    "It is twelve inches wide.",
    "It has two ports on the back.",
    "I bought it last spring for my daughter.",
    "It comes with a cable and a manual.",
    "I use it for work and for school.",
    "We went there on a Friday.",
    "I ordered the chicken and a salad.",
    "We sat at a table by the window.",
    "It is available in black and in silver.",
    "The button is on the left side.",
    "It costs about two hundred dollars.",
    "I called them on Monday.",
    "It arrived in a box.",
    "You can change this in the menu.",
    "This is the second version of the model.",
    "I connected it to my phone.",
    "It runs on a battery.",
    "The case is made of aluminium.",
    "I have had it for three weeks.",
    "My friend asked about the price.",
    "The screen measures 24 inches.",
    "There is a speaker on each side.",
    "It weighs four pounds.",
    "The software was installed at the factory.",
)


def praise_and_opinion(encoder: str | None, vectors: Floats) -> tuple[Floats, Floats]:
    """For each vector: how far it lies from complaint towards praise, and from fact towards either. A step is 1."""
    if encoder is None:
        return np.zeros(len(vectors), np.float32), np.zeros(len(vectors), np.float32)
    praise, complaint, fact = (
        open_encoder(encoder).vectors(texts).mean(axis=0, dtype=np.float32)
        for texts in (*zip(*_OPPOSITES, strict=True), _FACTS)
    )

    def along(start: Floats, end: Floats) -> Floats:
        return np.asarray((vectors - (start + end) / 2) @ (end - start) / ((end - start) @ (end - start)))

    return along(complaint, praise), along(fact, (praise + complaint) / 2)
