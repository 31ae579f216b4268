"""What has happened since a page was drawn."""

from collections.abc import Collection
from typing import NamedTuple

from topiclens.project.project import Project


class News(NamedTuple):
    sentences: set[int]
    """Those that may look different now."""
    has_new_topics: bool
    """Whether a topic was added, renamed or merged, or that was taken back."""


def news_since(project: Project, batch: int, shown: Collection[int]) -> News:
    """What the batches after `batch` mean for a page that shows the sentences `shown`."""
    if project.ledger.topics_changed_since(batch):  # a merge can change any label
        return News(set(shown), True)
    return News(project.ledger.changed_since(batch, shown), False)
