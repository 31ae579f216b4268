"""Table 2 of Ferner and Wegenkittl: their results on the laptop corpus, five folds. None of it is measured here."""

from topiclens.models.settings import Decoder

MEASURES = ("accuracy", "precision", "recall", "f1")

_TABLE_2: dict[tuple[str, Decoder | None], tuple[float, float, float, float]] = {
    ("maxent", None): (0.7000, 0.7146, 0.7000, 0.7013),
    ("hmm", "viterbi"): (0.6016, 0.6892, 0.6016, 0.6189),
    ("hmm", "posterior"): (0.5360, 0.6859, 0.5360, 0.5695),
    ("crf", None): (0.3986, 0.4963, 0.3986, 0.4008),
    ("me-hmm", "viterbi"): (0.7541, 0.7740, 0.7541, 0.7430),
    ("me-hmm", "posterior"): (0.7684, 0.7874, 0.7684, 0.7562),
}


def published_scores(model: str, decoder: Decoder | None) -> dict[str, float] | None:
    """None for a model that the paper does not have. A model with no choice of decoder is asked for with None."""
    figures = _TABLE_2.get((model, decoder))
    return dict(zip(MEASURES, figures, strict=True)) if figures else None
