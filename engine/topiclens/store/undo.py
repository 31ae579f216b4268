"""What each reviewer's next undo and redo would switch."""

from collections import defaultdict

from topiclens.store.batches import Batches
from topiclens.store.log import BLIND, SAMPLES, Batch


class UndoStacks:
    """They follow the `batches` only when asked, so opening a long log does not wait for them."""

    def __init__(self, batches: Batches) -> None:
        self._batches, self._followed = batches, 0
        self._undo: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._redo: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def next_undo(self, reviewer: str, origin: str) -> Batch | None:
        self._follow()
        return self._batches[stack[-1]] if (stack := self._undo[_stack(reviewer, origin)]) else None

    def next_redo(self, reviewer: str, origin: str) -> Batch | None:
        self._follow()
        return self._batches[stack[-1]] if (stack := self._redo[_stack(reviewer, origin)]) else None

    def _follow(self) -> None:
        heads = self._batches.heads
        for place in range(self._followed, len(heads.ids)):
            if heads.kinds[place] == "edit":
                own = _stack(heads.reviewers[place], heads.origins[place])
                self._undo[own].append(heads.ids[place])
                self._redo[own].clear()
            elif (target := heads.targets[place]) is not None:  # or there was nothing to undo or redo
                self._switch(self._batches[heads.ids[place]], self._batches[target])
        self._followed = len(heads.ids)

    def _switch(self, batch: Batch, target: Batch) -> None:
        own = _stack(batch.reviewer, target.origin)
        if batch.kind == "undo":
            is_shared = target.topic_edits or target.reviewer != batch.reviewer  # as another lead's merge is
            for stack in self._undo.values() if is_shared else [self._undo[own]]:
                _remove(stack, target.id)
            self._redo[own].append(target.id)
        else:
            _remove(self._redo[own], target.id)
            self._undo[own].append(target.id)


def _stack(reviewer: str, origin: str) -> tuple[str, str]:
    """Blind work has an undo of its own, which can neither touch other work nor tell of it."""
    return reviewer, origin if origin == BLIND or origin in SAMPLES else ""


def _remove(stack: list[int], batch: int) -> None:
    if stack and stack[-1] == batch:  # as it nearly always is
        stack.pop()
    elif batch in stack:
        stack.remove(batch)
