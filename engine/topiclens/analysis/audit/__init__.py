"""Which gold labels are likely to be wrong."""

from topiclens.analysis.audit.habits import Habit, find_habits
from topiclens.analysis.audit.openings import Opening, rank_openings
from topiclens.analysis.audit.queue import Item, queue_items
from topiclens.analysis.audit.ranking import rank_errors
from topiclens.analysis.suspicion import Kind, Reason, Suspicion

__all__ = [
    "Habit",
    "Item",
    "Kind",
    "Opening",
    "Reason",
    "Suspicion",
    "find_habits",
    "queue_items",
    "rank_errors",
    "rank_openings",
]
