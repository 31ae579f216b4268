"""`--encoder`, as every command takes it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from topiclens.cli.common import progress_bar, warn
from topiclens.errors import TopicLensError
from topiclens.models.registry import DEFAULT_MODEL, make_model

if TYPE_CHECKING:
    from topiclens.corpus import Corpus

EncoderOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Add a sentence encoder as evidence: 'default' (English, downloaded once), a hub repository, or a folder.",
    ),
]

_NOTABLE_SHARE = 0.1


def load_encoder(name: str | None, models: Sequence[str] = (DEFAULT_MODEL,)) -> str | None:
    """Download and check the encoder before any other work, and return the name to give to one of `models`."""
    if name is None:
        return None
    from topiclens.encoder import DEFAULT_ENCODER, open_encoder
    from topiclens.encoder.sources import DEFAULT_MEGABYTES, DEFAULT_REPOSITORY

    if DEFAULT_MODEL not in models and not any("encoder" in make_model(model).get_params() for model in models):
        raise TopicLensError(f"--encoder does not apply to {', '.join(models)}. Only {DEFAULT_MODEL} takes an encoder.")
    encoder = open_encoder(name)
    if not encoder.is_downloaded:
        what = f"{DEFAULT_REPOSITORY} ({DEFAULT_MEGABYTES} MB)" if name == DEFAULT_ENCODER else name
        warn(f"Downloading {what} from the Hugging Face hub, once.")
    with progress_bar("Loading the encoder") as progress:
        encoder.load(progress)
    return encoder.name


def encode(name: str | None, corpora: Iterable["Corpus"], with_clauses: bool = True) -> None:
    """Make the vectors that the work will ask for, under a progress bar. Warn of text that the encoder cannot read."""
    if name is None:
        return
    from topiclens.encoder import DEFAULT_ENCODER, open_encoder
    from topiclens.encoder.english import looks_english
    from topiclens.models.plus.base_models import encoded_texts

    encoder, sentences, texts = open_encoder(name), list[str](), list[str]()
    for corpus in corpora:
        sentences += corpus.texts
        texts += encoded_texts(corpus) if with_clauses else corpus.texts
    if (unread := encoder.unread_share(sentences)) >= _NOTABLE_SHARE:
        warn(f"The encoder cannot read the script of about {unread:.0%} of the sentences. A multilingual one may.")
    elif name == DEFAULT_ENCODER and not looks_english(sentences):
        warn("The default encoder is for English, and this text does not look English. A multilingual one may do more.")
    with progress_bar("Encoding sentences") as progress:
        encoder.encode(texts, progress)
