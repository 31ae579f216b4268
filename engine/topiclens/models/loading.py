"""Reading the files that `storage` writes. Every later release must predict from a saved model as this one does."""

import json
import zipfile
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from topiclens.encoder import AUTO, NO_ENCODER, open_encoder
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.models.migrations import migrated
from topiclens.models.registry import make_model
from topiclens.models.storage import FORMAT, VERSION

_MOST_BYTES = 2 * 10**9  # unpacked


def load_model(path: Path) -> Model:
    """From the cache, which only this very code writes."""
    return _model_of(*read_arrays(path))


def read_arrays(source: Path | BinaryIO) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and the arrays."""
    with np.load(source, allow_pickle=False) as stored:
        arrays = dict(stored)
    return json.loads(arrays.pop("header").tobytes()), arrays


def _model_of(header: dict[str, Any], arrays: dict[str, Any]) -> Model:
    model = make_model(header["name"], **header["settings"])
    vars(model).update(migrated(header["name"], header["fitted"] | arrays, header["version"]))
    return model


def load(path: str | PathLike[str], *, encoder: str | None = None) -> Model:
    """Read a model that `save`, `topiclens train` or the app wrote. It predicts exactly as it did before.

    A model names its sentence encoder, but a file never starts a download. Where that encoder is not on this machine,
    pass `encoder`: its name, to download it, or the folder that it is in now.
    """
    header, arrays = _contents(Path(path).expanduser())
    try:
        model = _model_of(header, arrays)
        model.word_weights()  # fails if a part is missing
    except (AttributeError, LookupError, TopicLensError, TypeError, ValueError) as error:
        raise TopicLensError(f"{path} is damaged: a part of the model is missing or does not fit.") from error
    encoder = None if encoder == AUTO else encoder
    if named := model.encoder_:
        if encoder == NO_ENCODER:
            raise TopicLensError(f"{path} was trained with an encoder, and needs it. Train it again with none.")
        model.set_params(encoder=_same_encoder(path, named, header["fitted"].get("encoder_identity_"), encoder))
    elif encoder and encoder != NO_ENCODER:
        raise TopicLensError(f"{path} was trained without an encoder, and cannot be given one. Train it again.")
    return model


def _contents(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    foreign = TopicLensError(f"{path} is not a TopicLens model. `topiclens train` and `model.save` write those.")
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise foreign
            with zipfile.ZipFile(file) as archive:
                if "header.npy" not in archive.namelist():
                    raise foreign
                if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                    raise TopicLensError(f"{path} unpacks to over {_MOST_BYTES // 10**9} GB, which no model does.")
            file.seek(0)
            header, arrays = read_arrays(file)
    except TopicLensError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise TopicLensError(f"Cannot read {path}: {error.strerror}.") from error
    except Exception as error:  # zipfile, zlib and numpy raise a dozen kinds, depending on which byte is wrong
        raise TopicLensError(f"{path} is damaged, or was cut short. Copy or save it again.") from error
    if not isinstance(header, dict) or header.get("format") != FORMAT or not isinstance(header.get("version"), int):
        raise foreign
    if header["version"] > VERSION:
        raise TopicLensError(
            f"{path} is a model of format {header['version']}, from a newer TopicLens. "
            f"This one reads up to format {VERSION}: upgrade it."
        )
    return header, arrays


def _same_encoder(path: str | PathLike[str], named: str, identity: str, given: str | None) -> str:
    """The name of an encoder that gives the vectors that the model was trained on."""
    try:
        is_here = given is not None or open_encoder(named).is_downloaded
    except TopicLensError:  # its folder has gone
        is_here = False
    if not is_here:
        raise TopicLensError(
            f"{path} needs the sentence encoder {named!r} ({identity}), which is not on this machine. "
            "Name it, or the folder that holds it, with --encoder, or with encoder= in Python."
        )
    encoder = open_encoder(given or named)
    if encoder.identity != identity:
        raise TopicLensError(
            f"{path} was trained with the encoder {identity}, and {encoder.name!r} is {encoder.identity}."
        )
    return encoder.name
