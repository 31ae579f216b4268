"""`--encoder`, as every command takes it: `load_encoder` before the corpus is read, and `encode` after."""

from collections.abc import Sequence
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
        help="The sentence encoder: 'auto' (where it helps), 'none', 'default' (English, downloaded once), "
        "a hub repository, or a folder. [default: auto]",
    ),
]

_NOTABLE_SHARE = 0.1


def load_encoder(given: str | None, models: Sequence[str] = (DEFAULT_MODEL,)) -> str | None:
    """The setting for `encode`. An encoder that is named is downloaded and checked now, before any other work."""
    from topiclens.encoder import AUTO, open_encoder
    from topiclens.encoder.sources import download_notice
    from topiclens.models.auto_encoder import encoder_setting

    if (name := encoder_setting(AUTO if given is None else given)) is None:
        return None
    if DEFAULT_MODEL not in models and not any("encoder" in make_model(model).get_params() for model in models):
        if given in (None, AUTO):
            return None
        raise TopicLensError(f"--encoder does not apply to {', '.join(models)}. Only {DEFAULT_MODEL} takes an encoder.")
    if name == AUTO:
        return AUTO
    encoder = open_encoder(name)
    if not encoder.is_downloaded:
        warn(download_notice(name))
    with progress_bar("Loading the encoder") as progress:
        encoder.load(progress)
    return encoder.name


def encode(
    setting: str | None, corpora: Sequence["Corpus"], with_clauses: bool = True, for_sentiment: bool = False
) -> str | None:
    """Settle on an encoder, say which, and make the vectors that the work will ask for. Return its name.

    The first of `corpora` is the one that is learned from.
    """
    if setting is None:
        return None
    from topiclens.encoder import DEFAULT_ENCODER, open_encoder
    from topiclens.encoder.english import looks_english
    from topiclens.encoder.sources import title_of
    from topiclens.models.auto_encoder import encoder_for
    from topiclens.models.plus.base_models import encoded_texts

    asking = f"--encoder {DEFAULT_ENCODER}"
    name = encoder_for(setting, corpora, for_sentiment=for_sentiment, say=warn, bar=progress_bar, asking=asking)
    warn(f"Encoder: {title_of(name)}.")
    if name is None:
        return None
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
    return name
