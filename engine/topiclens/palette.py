"""The topics' colours: one for each group, and a shade of it for each of the group's topics."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from topiclens.arrays import Floats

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
_SHADES = 12
_LUMINANCE = 0.24, 0.6
"""The range of the colours below."""


def topic_colour(topic: int) -> str:
    """As `#rrggbb`. Every colour is light enough to carry dark text, and dark enough to show on white."""
    return _shades(topic % _DISTINCT, 1)[0]


def group_colours(groups: Iterable[int]) -> list[str]:
    """From each topic's group number. A group's first topic has the colour of that number, and the others shades."""
    seen, colours = Counter[int](), []
    for group in groups:
        colours.append(
            _shades(group % _DISTINCT, _SHADES)[seen[group] % _SHADES] if seen[group] else topic_colour(group)
        )
        seen[group] += 1
    return colours


def legible(colour: str) -> str:
    """`#rrggbb`, made as much lighter or darker as it takes to keep the contrast of the others."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    luminance, (least, most) = linear @ [0.2126, 0.7152, 0.0722], _LUMINANCE
    margin = 0.005  # for rounding, so that a colour is adjusted only once
    if luminance < least:
        return _hex(linear + (1 - linear) * (least + margin - luminance) / (1 - luminance))
    return _hex(linear * (most - margin) / luminance) if luminance > most else colour


@lru_cache
def _bases() -> Floats:
    lab = _grid([0.66, 0.74, 0.82], [0.07, 0.12, 0.17], np.radians(np.arange(250, 610, 6)))
    return _spread(lab, int(lab[:, 2].argmin()), _DISTINCT)


@lru_cache
def _shades(group: int, count: int) -> list[str]:
    lab = base = _bases()[group : group + 1]
    if count > 1:
        hues = np.arctan2(base[0, 2], base[0, 1]) + np.radians([-20, -10, 0, 10, 20])
        near = _grid(np.linspace(0.66, 0.82, 9), np.linspace(0.07, 0.17, 6), hues)
        lab = _spread(np.r_[base, near[np.linalg.norm(near - base, axis=1) < 0.14]], 0, count)
    return list(map(_hex, _linear(lab)))


def _grid(lightnesses: Floats | list[float], chromas: Floats | list[float], hues: Floats) -> Floats:
    """In OKLab, those that a screen can show."""
    lightness, chroma, hue = np.meshgrid(lightnesses, chromas, hues)
    lab = np.stack([lightness, chroma * np.cos(hue), chroma * np.sin(hue)], axis=-1).reshape(-1, 3)
    linear = _linear(lab)
    return np.asarray(lab[((linear >= 0) & (linear <= 1)).all(axis=1)])


def _spread(lab: Floats, first: int, count: int) -> Floats:
    """Each colour is the one farthest from all before it, so a new topic never recolours the others."""
    chosen, distance = [first], np.full(len(lab), np.inf)
    while len(chosen) < count:
        distance = np.minimum(distance, np.linalg.norm(lab - lab[chosen[-1]], axis=1))
        chosen.append(int(distance.argmax()))
    return lab[chosen]


def _linear(lab: Floats) -> Floats:
    return np.asarray((lab @ _LAB_TO_LMS.T) ** 3 @ _LMS_TO_RGB.T)


def _hex(linear: Floats) -> str:
    rgb = np.rint(255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)).astype(int)
    return "#{:02x}{:02x}{:02x}".format(*rgb)
