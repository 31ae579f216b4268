"""Documents as coloured text, for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

from topiclens.corpus.groups import group_numbers, topic_groups
from topiclens.palette import group_colours

MOST_DOCUMENTS = 3

_MOST_SENTENCES = 200
_NAME = "font: 600 11px sans-serif; margin-inline-start: 5px; white-space: nowrap"


class Document(dict[str, Any]):
    """A document's record, which a notebook shows as coloured text."""

    topics: Sequence[str] = ()

    def _repr_html_(self) -> str:
        return documents_html([self], "")


def documents_html(documents: Iterable[Document], note: str) -> str:
    parts = [*map(_document, documents), f"<p><small>{escape(note)}</small></p>" if note else ""]
    # Or the notebook would typeset whatever stands between two prices.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _document(document: Document) -> str:
    groups = group_numbers(topic_groups(document.topics)).tolist()
    sentences, colours = document["sentences"], dict(zip(document.topics, group_colours(groups), strict=True))
    is_predicted = any(sentence.get("status") == "predicted" for sentence in sentences)
    runs: list[tuple[str | None, str]] = []
    for sentence in islice(sentences, _MOST_SENTENCES):
        for topic, text in _pieces(sentence):
            runs.append((topic, runs.pop()[1] + " " + text if runs and runs[-1][0] == topic else text))
    more = f" … and {len(sentences) - _MOST_SENTENCES:,} more sentences." * (len(sentences) > _MOST_SENTENCES)
    text = " ".join(_run(topic, text, colours) for topic, text in runs)
    title = f"<b>{escape(document['id'])}</b>{' <small>predicted</small>' * is_predicted}"
    return f'<p>{title}</p><p dir="auto" style="line-height: 2; max-width: 60em">{text}{more}</p>'


def _pieces(sentence: dict[str, Any]) -> list[tuple[str | None, str]]:
    """Its text by topic. What no span covers has the sentence's label."""
    text, label, done = sentence["text"], sentence.get("label"), 0
    pieces = []
    for start, end, topic in sorted(sentence.get("spans") or ()):
        pieces += [(label, text[done:start]), (topic, text[max(start, done) : end])]
        done = max(done, end)
    return [(topic, piece.strip()) for topic, piece in (*pieces, (label, text[done:])) if piece.strip()]


def _run(topic: str | None, text: str, colours: dict[str, str]) -> str:
    if topic is None:
        return escape(text)
    colour = colours.get(topic, "#999999")
    style = f"background: {colour}55; border-bottom: 2px solid {colour}; border-radius: 4px; padding: 2px 4px"
    return f'<span style="{style}">{escape(text)}<span style="{_NAME}">{escape(topic)}</span></span>'
