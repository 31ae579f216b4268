"""`topiclens evaluate`"""

import json
from typing import Annotated, Any

import typer

from topiclens.cli.common import MODEL_NAMES, CorpusArgument, progress_bar, warn
from topiclens.cli.reading import read
from topiclens.models.registry import DEFAULT_MODEL, MODELS, make_model
from topiclens.models.settings import DECODERS, Weighting


def evaluate(
    source: CorpusArgument,
    model: Annotated[
        list[str] | None, typer.Option(metavar="M", help=f"May be repeated. One of: {MODEL_NAMES}.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="Folds of whole documents.")] = 5,
    features: Annotated[Weighting | None, typer.Option(help="How words are weighted.")] = None,
    min_df: Annotated[int | None, typer.Option(min=1, help="Ignore words in fewer sentences than this.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with scores as fractions.")] = False,
) -> None:
    """Cross-validate models on CORPUS, by document."""
    from topiclens.analysis.evaluation import out_of_fold_topics, summarise
    from topiclens.analysis.folds import assign_folds

    models = {name: make_model(name, features=features, min_df=min_df) for name in model or [DEFAULT_MODEL]}
    corpus = read(source)
    fold_of = assign_folds(corpus, folds)
    if (used := fold_of.max() + 1) < folds:
        warn(f"Only {used} different documents have labels, so there are {used} folds, not {folds}.")
    results: list[dict[str, Any]] = []
    for name, unfitted in models.items():
        sequential = MODELS[name].sequential
        decoders = DECODERS if sequential else DECODERS[:1]
        with progress_bar(MODELS[name].title) as progress:
            predicted = out_of_fold_topics(unfitted, corpus, fold_of, decoders, progress)
        for decoder, topics in zip(decoders, predicted, strict=True):
            results.append({"model": name, "decoder": decoder if sequential else None, **summarise(corpus, topics)})
    print(json.dumps({"results": results}, indent=2) if as_json else _table(results))


def _table(results: list[dict[str, Any]]) -> str:
    measures = ("accuracy", "precision", "recall", "f1")
    lines = [f"{'model':<13}{'decoder':<11}" + "".join(f"{measure:>11}" for measure in measures)]
    for row in results:
        figures = "".join(f"{row[measure]:>11.2%}" for measure in measures)
        lines.append(f"{row['model']:<13}{row['decoder'] or '':<11}{figures}")
    return "\n".join(lines)
