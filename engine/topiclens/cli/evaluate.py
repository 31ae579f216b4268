"""`topiclens evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topiclens.cli.common import MODEL_NAMES, CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.reading import ReadFlags, read, with_read_flags
from topiclens.cli.score_tables import score_tables
from topiclens.errors import TopicLensError
from topiclens.memory import skip_last_collection
from topiclens.models.registry import DEFAULT_MODEL, MODELS, how_to_install, make_model
from topiclens.models.settings import Weighting

if TYPE_CHECKING:
    from topiclens.corpus import Corpus


@with_read_flags
def evaluate(
    source: CorpusArgument,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"One of: {MODEL_NAMES}. Repeat it to compare the first with the rest. [default: {DEFAULT_MODEL}]",
        ),
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Add the models of the ME+HMM paper's Table 2.")] = False,
    folds: Annotated[int, typer.Option(min=2, help="How many folds. Near copies stay in one.")] = 5,
    features: Annotated[Weighting | None, typer.Option(help="How words are weighted.")] = None,
    min_df: Annotated[int | None, typer.Option(min=1, help="Ignore words in fewer sentences than this.")] = None,
    bigrams: Annotated[bool, typer.Option("--bigrams", help="Add pairs of neighbouring words.")] = False,
    position: Annotated[
        bool, typer.Option("--position", help="Add each word's place in its document as a feature.")
    ] = False,
    max_words: Annotated[int | None, typer.Option(min=1, help="Keep only this many of the commonest words.")] = None,
    word_lists: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For keywords: a line for each topic, as 'Topic: word, word'.")
    ] = None,
    encoder: EncoderOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with scores as fractions.")] = False,
    *,
    flags: ReadFlags,
) -> None:
    """Measure models on a corpus, by cross-validation.

    --features is for maxent, me-hmm, naive-bayes and svm. --bigrams, --position and --max-words are for maxent,
    naive-bayes and svm. --min-df is for every model.

    --json prints results, differences, topic_sentences, near_copies (the documents beyond one of each group) and
    folds_by (document or stretch).

    Each result has model, decoder (or null), accuracy, precision, recall, f1, macro_f1, fold_accuracy, fold_sd,
    topic_accuracy, majority_accuracy (of always guessing the largest topic), rarely_predicted (each a topic, sentences
    and predicted), and any ties and published.

    With several topics it also has micro_f1, micro_precision, micro_recall, fold_micro_f1, fold_micro_f1_sd,
    first_choice, predicts_sets, topic_scores and majority. accuracy then asks for the exact set, and differences are
    in micro-F1.
    """
    from topiclens.analysis.evaluation.folds import assign_folds
    from topiclens.analysis.evaluation.table import cross_validate, table_data
    from topiclens.formats.corpora.fetch import is_laptop_corpus

    options: dict[str, Any] = {
        "features": features,
        "min_df": min_df,
        "bigrams": bigrams or None,
        "position": position or None,
        "max_words": max_words,
        "word_lists": word_lists,
    }
    names = _runnable(model or [DEFAULT_MODEL], paper)
    setting = load_encoder(encoder, names)
    _warn_of_unused(names, options | {"encoder": setting if setting != "auto" and encoder else None})
    corpus = read(source, flags)
    if word_lists:
        options["word_lists"] = _read_word_lists(word_lists, corpus)
    assigned = assign_folds(corpus, folds)
    if (used := assigned.count) < folds:
        parts = "sentences" if assigned.cuts_documents else "documents"
        warn(f"Only {used} different {parts} have labels, so there are {used} folds, not {folds}.")
    options["encoder"] = encode(setting, [corpus], with_clauses=corpus.allows_several)
    rows = []
    for name in names:
        with progress_bar(MODELS[name].title) as progress:
            rows += cross_validate(name, make_model(name, **options), corpus, assigned, progress)
    table = table_data(corpus, assigned, rows, with_published=is_laptop_corpus(corpus))
    table["encoder"] = options["encoder"]
    print(json.dumps(table, indent=2) if as_json else "\n\n".join([score_tables(table), *assigned.notes()]))
    skip_last_collection()


def _runnable(asked: list[str], paper: bool) -> list[str]:
    """Find what is missing before any model has spent minutes on training."""
    for name in asked:
        make_model(name)
        if message := how_to_install(name):
            raise TopicLensError(message)
    names = dict.fromkeys(asked)
    for name in (name for name, entry in MODELS.items() if paper and entry.source == "paper"):
        if message := how_to_install(name):
            warn(f"Leaving out {name}. {message}")
        else:
            names[name] = None
    return list(names)


def _warn_of_unused(names: list[str], options: dict[str, Any]) -> None:
    for option in (option for option, value in options.items() if value is not None):
        if without := [name for name in names if option not in make_model(name).get_params()]:
            warn(f"--{option.replace('_', '-')} does not apply to {', '.join(without)}.")


def _read_word_lists(path: Path, corpus: "Corpus") -> list[list[str]]:
    from topiclens.models.baselines.keywords import parse_word_lists

    try:
        return parse_word_lists(path.read_text(encoding="utf-8-sig"), corpus.topics)
    except OSError as error:
        raise TopicLensError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise TopicLensError(f"Cannot read {path}: save it as UTF-8 text.") from error
