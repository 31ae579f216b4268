"""Where a decision was made. The log stores these names, so they never change."""

from topiclens.store.log import ADJUDICATION, BLIND, SAMPLE, SAMPLES, VERDICT

__all__ = ["ADJUDICATION", "BLIND", "SAMPLE", "SAMPLES", "VERDICT"]

READER = "reader"
ERRORS = "queue"
OPENINGS = "openings"
MIXED = "mixed"
TWINS = "twins"
SENTIMENT = "sentiment"
LABELLING = "labelling"
ANNOTATORS = "annotators"
ASSIGNED = "assigned"
BULK = "bulk"
TOPICS = "topics"
REVERT = "revert"

BY_KEYS = (
    READER,
    LABELLING,
    ERRORS,
    OPENINGS,
    MIXED,
    TWINS,
    SENTIMENT,
    ANNOTATORS,
    ASSIGNED,
    BLIND,
    ADJUDICATION,
    *SAMPLES,
)
"""Those in which a reviewer reads each sentence, and decides it with the reader's keys."""

TITLES = {
    READER: "Review page",
    LABELLING: "Label page",
    ERRORS: "Likely errors",
    OPENINGS: "First sentences",
    MIXED: "Changes inside sentences",
    TWINS: "Near-duplicates",
    SENTIMENT: "Wrong sentiments",
    ANNOTATORS: "Annotators",
    BULK: "Bulk relabel",
    TOPICS: "Topic edits",
    REVERT: "Reverts",
    ASSIGNED: "Assigned work",
    BLIND: "Blind overlap",
    ADJUDICATION: "Settle",
}
