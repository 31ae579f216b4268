"""The workspace: corpora and the log of decisions, in one SQLite file.

- Imports never change. A newer file is a new version of the corpus.
- A sentence's key is its document's id, a hash of its text, and which occurrence of that text it is, all as of the
  version in which it first stood. Decisions name keys. An import matches the sentences (`corpus/matching.py`) and
  stores which keys they keep (`store/version_mapping.py`), so a key never comes to mean another sentence, even in an
  edit that waited in a browser. Never read the current document from a key.
- Labels are topic numbers. A renamed topic keeps its decisions, colour and key. Groups, colours, keys and their order
  come from `project/labels/topic_styles.py`, for every page and the report.
- The log only grows. A batch of decisions is the unit of undo. Undo and redo are batches too, which switch their
  target off and on.
- Gold is derived. A decision replaces its own reviewer's earlier one. Only a lead's ruling, bulk edit or revert
  replaces other people's. Standing decisions that differ are a conflict, under which the last ruling or else the
  imported label stays gold. Each process keeps the result in a `Ledger`, and catches up by reading the log's tail.
  The log is held as columns (`store/batches.py`). Whatever goes over all decisions reads those, or asks one sentence
  of each group in `Ledger.alike`, so a long log stays quick. If `resolve` comes to read more of a decision, add that
  to the `Deed` of `store/log_index.py`.
- A sentence that is set aside keeps its label in its `State` and in `Gold.kept`, but has none in `Gold.corpus`, so
  whatever learns or scores passes over it.
- A revert cancels decisions by their ids, as does withdrawing a ruling or editing a comment. They then count as never
  made.
- A merge is a mapping (`store/merges.py`) that the `Ledger` applies to every label that it gives out. What a decision
  leaves as it was is logged under its unmerged topic, so that the merge can be taken back.
- An edit amends a set (`project/labels/sets.py`): it names what to add or remove, so the rest stays as it stands.
  Where several topics are allowed, a span's topic is in the set. A lead's switch for that makes a new `Ledger` and a
  new training.
- An edit says what was on the screen. It builds on that, and is refused if it would replace a decision unseen.
- A delete erases. `store/erasing.py` clears free pages, the journal and the backups of upgrades, and
  `project/traces.py` stops workers and clears the caches. Whatever else stores text must be added there.
- Blind samples (the error estimate's, and those of verdicts) keep their answers in the log, each in a layer apart
  from gold.
- A brought source is flat arrays for one version (`store/sources.py`), so it loads at once. Each import carries it
  along. Its topics are stored before any merge, and one that only it has is a topic that is not offered.
- A training freezes the gold labels, the gold spans where they are not the imported ones, and which sources its audit
  weighs. Predictions belong to a training, and are a cache, never a layer of labels.
- An interrupted import stores nothing. Killed servers are tested in `tests/pages/server/test_crashes.py`, and against a
  power cut we rely on SQLite's `synchronous = FULL`. Two servers on one machine can share a workspace.
- An upgrade keeps the tokens, and is refused while an older server runs. One that it cannot see, such as another
  user's, stores nothing more and may wrongly call the workspace damaged. On a full or read-only disk, an older
  workspace can still be read and exported. An older release refuses an upgraded one.
"""
