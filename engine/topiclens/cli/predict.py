"""`topiclens train` and `topiclens predict`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from topiclens.cli.common import CORPUS_HELP, MODEL_NAMES, CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.reading import ReadFlags, read, read_both, with_read_flags, write
from topiclens.errors import TopicLensError
from topiclens.models.registry import DEFAULT_MODEL, make_model
from topiclens.models.settings import PAPER_ALPHA, Decoder

if TYPE_CHECKING:
    from topiclens.corpus import Corpus
    from topiclens.models.base import Model

_Model = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help=f"One of: {MODEL_NAMES}. [default: {DEFAULT_MODEL}]")
]
_Decoder = Annotated[Decoder | None, typer.Option(help="How a sequence model picks topics. [default: posterior]")]
_Alpha = Annotated[
    float | None, typer.Option(help=f"Larger values change topic more readily. [default: {PAPER_ALPHA}]")
]


@with_read_flags
def train(
    source: CorpusArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the model, such as reviews.topiclens.")],
    model: _Model = None,
    decoder: _Decoder = None,
    alpha: _Alpha = None,
    encoder: EncoderOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Train a model and save it, for `predict --using` and for Python.

    The file is a NumPy .npz archive with a JSON header, in format 2.
    """
    _fitted(_unfitted(model, decoder, alpha, encoder), read(source, flags), source).save(out)


@with_read_flags
def predict(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="The documents to label.")],
    *,
    train: Annotated[
        str | None, typer.Option(metavar="CORPUS", help=f"The labels to learn from. {CORPUS_HELP}")
    ] = None,
    using: Annotated[Path | None, typer.Option(metavar="FILE", help="A saved model, in the place of --train.")] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the labelled documents.")],
    model: _Model = None,
    decoder: _Decoder = None,
    alpha: _Alpha = None,
    encoder: EncoderOption = None,
    only: Annotated[
        Literal["sentiment"] | None,
        typer.Option(help="Keep INPUT's topics, and give each a sentiment. It needs no training, and is for English."),
    ] = None,
    flags: ReadFlags,
) -> None:
    """Label every sentence and word of INPUT, with a model that is trained now or was saved.

    The sentences keep their order, and the reading flags apply to both corpora. A saved model keeps its decoder and
    alpha unless you give others. --only sentiment learns from --train, --using or INPUT's own sentiments, and guesses
    if there are none.
    """
    from topiclens.formats import output_format

    format = output_format(out, otherwise="jsonl")
    if only and (model or decoder or alpha is not None):
        raise TopicLensError("--model, --decoder and --alpha are for topics, and do not go with --only sentiment.")
    if only and using is None:
        write(_with_sentiments(source, train, load_encoder(encoder), flags), out, format)
        return
    if train is not None and using is None:
        unfitted = _unfitted(model, decoder, alpha, encoder)
        documents, corpus = read_both(source, train, flags)
        fitted = _fitted(unfitted, corpus, f"--train {train}", documents)
    elif using is not None and train is None:
        fitted, documents = _loaded(using, model, decoder, alpha, encoder), read(source, flags)
        encode(fitted.encoder_, [documents])
    else:
        raise TopicLensError("Give either --train CORPUS, to train a model now, or --using FILE, for a saved one.")
    if only and not fitted.predicts_sentiment:
        _say_guessed(documents)
    with progress_bar("Labelling"):
        predicted = fitted.predict(documents, only=only)
    write(predicted, out, format)


def _with_sentiments(source: str, train: str | None, encoder: str | None, flags: ReadFlags) -> "Corpus":
    """No model of topics is trained. Without `train`, any sentiments in the input itself are learned from."""
    from topiclens.models.sentiment.labelling import require_topics, with_sentiments
    from topiclens.models.sentiment.model import SentimentModel

    documents, corpus = (read(source, flags),) * 2 if train is None else read_both(source, train, flags)
    require_topics(documents, source)
    encoder = encode(encoder, [documents] if train is None else [corpus, documents], for_sentiment=True)
    if not corpus.has_sentiment:
        _say_guessed(documents)
    with progress_bar("Labelling"):
        learned = SentimentModel.fit(corpus, encoder) if len(corpus.annotations.topics) else None
        return with_sentiments(documents, learned, encoder)


def _say_guessed(documents: "Corpus") -> None:
    from topiclens.encoder.english import looks_foreign

    said = "There is no sentiment to learn from, so these are guesses for English, and neutral where unsure."
    warn(said + " This text does not look English, so all are neutral." * looks_foreign(documents.texts))


def _unfitted(model: str | None, decoder: Decoder | None, alpha: float | None, encoder: str | None) -> "Model":
    name = DEFAULT_MODEL if model is None else model
    return make_model(name, alpha=alpha, decoder=decoder, encoder=load_encoder(encoder, [name]))


def _fitted(unfitted: "Model", corpus: "Corpus", named: str, *to_label: "Corpus") -> "Model":
    from topiclens.analysis.evaluation.folds import require_two_topics

    require_two_topics(corpus, named)
    if setting := unfitted.get_params().get("encoder"):
        unfitted.set_params(encoder=encode(setting, [corpus, *to_label]))
    with progress_bar("Training"):
        return unfitted.fit(corpus)


def _loaded(
    path: Path, model: str | None, decoder: Decoder | None, alpha: float | None, encoder: str | None
) -> "Model":
    """It keeps its own decoder and α unless others are given."""
    from topiclens.models.loading import load

    if model is not None:
        raise TopicLensError(f"--model does not go with --using: {path} is a model already.")
    loaded = load(path, encoder=encoder if encoder in (None, "auto", "none") else load_encoder(encoder))
    given = {"decoder": decoder, "alpha": alpha}
    return loaded.set_params(
        **{key: given[key] for key in given.keys() & loaded.get_params() if given[key] is not None}
    )
