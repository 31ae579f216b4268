"""Save a fitted model as arrays and JSON. Nothing is pickled."""

import json
from pathlib import Path

import numpy as np

from topiclens.files import whole_file
from topiclens.models.base import Model
from topiclens.models.registry import make_model


def save_model(model: Model, name: str, path: Path) -> None:
    fitted = {key: value for key, value in vars(model).items() if key.endswith("_")}
    arrays = {key: value for key, value in fitted.items() if isinstance(value, np.ndarray)}
    plain = {key: value for key, value in fitted.items() if key not in arrays}
    header = json.dumps({"name": name, "settings": model.get_params(), "fitted": plain})
    with whole_file(path) as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(header.encode(), dtype=np.uint8), **arrays)


def load_model(path: Path) -> Model:
    with np.load(path, allow_pickle=False) as stored:
        arrays = dict(stored)
    header = json.loads(arrays.pop("header").tobytes())
    model = make_model(header["name"], **header["settings"])
    vars(model).update(header["fitted"], **arrays)
    return model
