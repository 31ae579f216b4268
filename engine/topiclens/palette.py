"""A colour for each topic number, the same on every page and in the report."""

from functools import lru_cache

import numpy as np

# Björn Ottosson's OKLab, in which distance is close to perceived difference.
_LAB_TO_LMS = np.array(
    [[1, 0.3963377774, 0.2158037573], [1, -0.1055613458, -0.0638541728], [1, -0.0894841775, -1.291485548]]
)
_LMS_TO_RGB = np.array(
    [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.707614701],
    ]
)
_DISTINCT = 64


def topic_colour(topic: int) -> str:
    """As `#rrggbb`. Every colour is light enough to carry dark text, and dark enough to show on white."""
    return _colours()[topic % _DISTINCT]


@lru_cache
def _colours() -> list[str]:
    """Each colour is the one farthest from all before it, so a new topic never recolours the others."""
    lightness, chroma, hue = np.meshgrid([0.66, 0.74, 0.82], [0.07, 0.12, 0.17], np.radians(np.arange(250, 610, 6)))
    lab = np.stack([lightness, chroma * np.cos(hue), chroma * np.sin(hue)], axis=-1).reshape(-1, 3)
    linear = (lab @ _LAB_TO_LMS.T) ** 3 @ _LMS_TO_RGB.T
    shown = ((linear >= 0) & (linear <= 1)).all(axis=1)
    lab, linear = lab[shown], linear[shown]
    rgb = np.rint(255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)).astype(int)
    chosen, distance = [int(lab[:, 2].argmin())], np.full(len(lab), np.inf)
    while len(chosen) < _DISTINCT:
        distance = np.minimum(distance, np.linalg.norm(lab - lab[chosen[-1]], axis=1))
        chosen.append(int(distance.argmax()))
    return ["#{:02x}{:02x}{:02x}".format(*rgb[number]) for number in chosen]
