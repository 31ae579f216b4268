"""The worker's side of `Results`, in the order in which pages need the parts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topiclens.analysis.evaluation.cross_validation import fit_fold, out_of_fold_ties
from topiclens.analysis.evaluation.folds import assign_folds, each_fold
from topiclens.analysis.evaluation.sweep import Sweep
from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.jobs import cache
from topiclens.jobs.encoding import usable
from topiclens.jobs.job import give_way
from topiclens.jobs.results import Ties
from topiclens.models.loading import load_model
from topiclens.models.registry import MODELS, make_model
from topiclens.models.settings import ALPHAS, Decoder
from topiclens.models.storage import save_model


def work(
    corpus: Corpus,
    folder: Path,
    stage: Callable[[str], Progress],
    model: str,
    options: dict[str, Any],
    wanted: list[str],
    encoder: list[str] | None = None,
) -> None:
    title, unfitted = MODELS[model].title, make_model(model, **options, encoder=usable(encoder))
    folds = assign_folds(corpus)
    cache.save_arrays(folds, folder / "folds.npz")

    def is_due(name: str) -> bool:
        return name in wanted and not (folder / name).exists()

    def sweep(name: str, alphas: Sequence[float], decoder: Decoder, message: str) -> None:
        if not is_due(name):
            return
        with_sets = corpus.allows_several and unfitted.learns_sets
        by_posterior = folder / ("first.npz" if len(alphas) == 1 else "posterior.npz")
        if with_sets and (same := cache.load_arrays(Sweep, by_posterior)):  # both decoders give the same sets and spans
            cache.save_arrays(same, folder / name)
            return
        progress, result = stage(message), Sweep.empty(len(alphas), len(corpus.texts), with_sets)

        def one_fold(turn: int) -> None:
            fold = (folds.of_part[0] + turn) % folds.count  # the app opens on the first document
            path = folder / f"fold-{fold}.npz"
            stored = cache.load(load_model, path)
            fitted = stored or fit_fold(unfitted, corpus, folds, fold)
            result.fill(fitted, folds.parts(corpus), np.flatnonzero(folds.of_part == fold), alphas, decoder)
            if not stored:  # only now: the kernels are compiled, so the page that uses it need not compile them too
                save_model(fitted, path)

        list(each_fold(one_fold, folds, progress))
        cache.save_arrays(result, folder / name)

    if is_due("first.npz") and (ties := out_of_fold_ties(unfitted, corpus, folds)) is not None:
        cache.save_arrays(Ties(ties), folder / "ties.npz")
    sweep("first.npz", ALPHAS[:1], "posterior", f"Training {title} on {folds.count} folds")
    sweep("first-viterbi.npz", ALPHAS[:1], "viterbi", f"Decoding {title} with Viterbi")
    sweep("posterior.npz", ALPHAS, "posterior", "Decoding at every step of α")
    if is_due("whole.npz"):
        stage(f"Training {title} on the whole corpus")
        save_model(unfitted.fit(corpus), folder / "whole.npz")
    give_way(10)  # no page needs this until someone switches the decoder
    sweep("viterbi.npz", ALPHAS, "viterbi", "Decoding with Viterbi at every step of α")
