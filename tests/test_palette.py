import re
import tomllib
from colorsys import rgb_to_hsv
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from topiclens.palette import group_colours, legible, topic_colour

ROOT = Path(__file__).parents[1]
THEMES = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))["theme"]
ROWS_CSS = (ROOT / "pages" / "web" / "reader" / "rows.css").read_text(encoding="utf-8")


def rgb(colour):
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def contrast(one, other):
    """WCAG 2's ratio, of which 4.5 is enough for text."""
    linear = [np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4) for c in (one, other)]
    dark, light = sorted(channels @ [0.2126, 0.7152, 0.0722] for channels in linear)
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_is_readable_on_every_tint_and_tag(theme):
    ink, paper = rgb(THEMES[theme]["textColor"]), rgb(THEMES[theme]["backgroundColor"])
    tint = int(re.search(r"\.run\[data-topic\].*var\(--topic\) (\d+)%", ROWS_CSS)[1]) / 100
    tag_ink = rgb(re.search(r"\n\.change \{[^}]*  color: (#\w+)", ROWS_CSS)[1])
    chosen = [legible("#{:02x}{:02x}{:02x}".format(*one)) for one in product((0, 90, 180, 255), repeat=3)]
    for colour in map(rgb, [*group_colours([*range(64)] * 12), *chosen]):
        assert contrast(colour, paper) >= 1.5
        assert contrast(ink, tint * colour + (1 - tint) * paper) >= 7
        assert contrast(tag_ink, colour) >= 4.5


def test_thirty_topics_have_clearly_different_colours():
    colours = [255 * rgb(topic_colour(topic)) for topic in range(30)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(colours, 2)) > 30


def test_topics_without_groups_have_the_released_colours():
    assert group_colours(range(3)) == ["#668af9", "#dec504", "#e75e6e"]
    assert all(legible(colour) == colour for colour in group_colours([*range(64)] * 12))


def test_a_groups_topics_are_distinct_shades_of_one_hue():
    for group in range(64):
        shades = group_colours([group] * 9)
        hues = np.array([rgb_to_hsv(*rgb(colour))[0] for colour in shades])
        assert len(set(shades)) == 9 and np.abs((hues - hues[0] + 0.5) % 1 - 0.5).max() < 1 / 6
