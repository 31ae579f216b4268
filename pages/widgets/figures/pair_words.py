"""The words that two topics share, and those that tell them apart."""

from typing import Any

from pages.widgets import components
from topiclens.analysis.topics.vocabulary import Comparison, PairWord
from topiclens.project import Project


def pair_words(project: Project, first: int, second: int, comparison: Comparison, key: str) -> None:
    """The shared and the distinctive words of two topics, each with its count in the first and in the second."""
    names, described = project.corpus.topics, components.topics_data(project)

    def data(words: list[PairWord]) -> list[dict[str, str]]:
        return [
            {
                "word": word,
                "figure": f"{one:,}" if first == second else f"{one:,} : {other:,}",
                "title": f"{one:,} in {names[first]}, {other:,} in {names[second]}",
            }
            for word, one, other in words
        ]

    shared = "Typical of this topic" if first == second else "Shared"
    groups: list[dict[str, Any]] = [{"title": shared, "words": data(comparison.shared)}]
    if comparison.in_both:
        groups[0]["otherwise"] = "Only punctuation, which the overlap counts too"
    if first != second:
        for topic, words in ((first, comparison.first), (second, comparison.second)):
            groups.append({"title": "More in", "topic": described[topic], "words": data(words)})
    note = "" if first == second else "Counts are first : second. “More” allows for a topic's size."
    components.show("words", {"groups": groups, "note": note}, key=key)
