"""A fitted model as arrays and JSON in one zip file, which `loading` reads. Nothing is pickled."""

import io
import json
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from topiclens.encoder import open_encoder
from topiclens.files import whole_file

FORMAT, VERSION = "topiclens-model", 2
"""A change to what a model stores needs a new version, and a step in `migrations`."""


class Fitted(Protocol):
    name: ClassVar[str]

    @property
    def encoder_(self) -> str | None: ...

    def get_params(self) -> dict[str, Any]: ...


def model_bytes(model: Fitted) -> bytes:
    """The file that a user keeps."""
    settings, content = _settings_of(model), io.BytesIO()
    if encoder := settings.get("encoder"):
        settings["encoder"] = open_encoder(encoder).name  # which holds in any working directory
    np.savez_compressed(content, allow_pickle=False, **_arrays_of(model, settings))
    return content.getvalue()


def save_model(model: Fitted, path: Path) -> None:
    """For the cache, where speed counts for more than size."""
    with whole_file(path) as file:
        np.savez(file, allow_pickle=False, **_arrays_of(model, _settings_of(model)))


def _settings_of(model: Fitted) -> dict[str, Any]:
    """With the encoder that "auto" came to, so that the model predicts alike wherever it is loaded."""
    return {key: model.encoder_ if key == "encoder" else value for key, value in model.get_params().items()}


def _arrays_of(model: Fitted, settings: dict[str, Any]) -> dict[str, Any]:
    """Its arrays, and under `header` all else as JSON."""
    fitted = {key: value for key, value in vars(model).items() if key.endswith("_")}
    arrays = {key: value for key, value in fitted.items() if isinstance(value, np.ndarray)}
    plain = {key: value for key, value in fitted.items() if key not in arrays}
    header = {"format": FORMAT, "version": VERSION, "name": model.name, "settings": settings, "fitted": plain}
    return {"header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8), **arrays}
