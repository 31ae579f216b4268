"""The split that a reviewer is offered. Accepting it writes gold spans."""

from collections.abc import Sequence
from itertools import pairwise

from topiclens.analysis.sentence_predictions import PredictedRun
from topiclens.corpus.spans import Run


def offered_split(runs: Sequence[PredictedRun], words: int) -> list[Run] | None:
    """The predicted runs of a sentence without their boundary shifts, or None if no change is left.

    Runs that only a shift sets apart are one part, which takes the topic of the longest.
    """
    parts: list[tuple[int, int, int]] = []  # first word, topic, and the length of the run that gave the topic
    for run, stop in zip(runs, [*(run.first_word for run in runs[1:]), words], strict=True):
        length = stop - run.first_word
        if not run.is_shift:
            parts.append((run.first_word, run.topic, length))
        elif length > parts[-1][2]:
            parts[-1] = parts[-1][0], run.topic, length
    split = [(first, topic) for at, (first, topic, _) in enumerate(parts) if not at or topic != parts[at - 1][1]]
    return split if len(split) > 1 else None


def part_for_label(split: Sequence[Run], words: int) -> int:
    """The part of a split that takes the sentence's gold label if no part has it: the longest.

    This is for what a reviewer is offered. Scores are of the model's own runs, which never see a label.
    """
    lengths = [stop - first for first, stop in pairwise([*(first for first, _ in split), words])]
    return lengths.index(max(lengths))
