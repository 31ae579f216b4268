"""A small corpus with sets of topics, and one planted error of each kind."""

import numpy as np

PHRASES = {
    "Battery": ["the battery drains", "a charge lasts hours", "battery charge holds"],
    "Keys": ["the keys click", "typing on the keyboard", "keyboard keys stick"],
    "Screen": ["the screen glows", "a bright display", "screen display flickers"],
    "Sound": ["the speakers hum", "loud audio", "speakers audio crackles"],
}
WRONG, EXTRA = "A bright display and the screen glows.", "The battery drains and a charge lasts hours."
MISSING, NO_TOPIC = (
    "Loud audio and the keys click and keyboard keys stick.",
    "Battery charge holds, the battery drains.",
)
BOTH = "The screen glows and loud audio."


def spoiled_documents():
    draw = np.random.default_rng(0)

    def sentence():
        topics = draw.choice(list(PHRASES), draw.choice(3, p=[0.15, 0.5, 0.35]), replace=False).tolist()
        said = " and ".join(draw.choice(PHRASES[topic]) for topic in topics) or "we bought it in May"
        return {"text": f"{said} w{draw.integers(10**6)} w{draw.integers(10**6)}.", "labels": topics}

    documents = [{"id": f"r{number}", "sentences": [sentence() for _ in range(6)]} for number in range(50)]
    planted = {
        WRONG: ["Keys"],
        EXTRA: ["Sound", "Battery"],
        MISSING: ["Sound"],
        NO_TOPIC: [],
        BOTH: ["Sound", "Screen"],
    }
    for document, (text, topics) in zip(documents, planted.items(), strict=False):
        document["sentences"].insert(0, {"text": text, "labels": topics})
    return documents
