"""A lead edits sets of topics and their sentiments in any order. Plain dictionaries say what must result."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.helpers import opened
from topiclens import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotation
from topiclens.project.corpora import import_version
from topiclens.project.labels import bulk, counts, topics
from topiclens.project.labels.editing import Edit, decide, redo, undo
from topiclens.project.labels.sets import Amendment
from topiclens.store.workspace import Workspace

NAMES = "ABCD"
FILE = [{0: 0, 1: 1}, {}, {2: NO_SENTIMENT}]
"""For each sentence, its topics in order with their sentiments."""
numbers, places = st.integers(0, 3), st.integers(0, 2)


def corpus(more=0):
    sentences = [
        {
            "text": f"Words of sentence {at}",
            "labels": [NAMES[topic] for topic in own],
            "sentiment": {NAMES[topic]: SENTIMENTS[one] for topic, one in own.items() if one != NO_SENTIMENT},
        }
        for at, own in enumerate(FILE)
    ]
    added = [{"text": f"Added {number}", "label": "A"} for number in range(more)]
    return Corpus.from_documents([{"id": "d", "sentences": sentences + added}], NAMES)


def exchanged(own, old, new):
    """`new` comes in with the place and the sentiment of `old`, unless it is there already."""
    return {new if topic == old else topic: own.get(new, one) if topic == old else one for topic, one in own.items()}


class Amending(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.workspace = Workspace(self.folder)
        self.workspace.import_corpus(corpus(), "corpus")
        self.past, self.future, self.versions = [FILE], [], 0

    def teardown(self):
        shutil.rmtree(self.folder)

    @property
    def project(self):
        return opened(self.workspace, 1)

    @property
    def now(self):
        return self.past[-1]

    def becomes(self, changes):
        self.past.append([changes.get(at, own) for at, own in enumerate(self.now)])
        self.future = []

    def amend(self, at, after, **amendment):
        decide(self.project, [Edit(at, "label", amendment=Amendment(**amendment))])
        self.becomes({at: after})

    @rule(at=places, topic=numbers)
    def toggle(self, at, topic):
        if topic in (own := self.now[at]):
            self.amend(at, {other: one for other, one in own.items() if other != topic}, remove=(topic,))
        else:
            self.amend(at, own | {topic: NO_SENTIMENT}, add=(topic,))

    @rule(at=places, topic=numbers)
    def make_main(self, at, topic):
        own = self.now[at]
        self.amend(at, {topic: None} | own if topic in own else own, main=topic)

    @rule(at=places, topic=numbers, sentiment=st.integers(NO_SENTIMENT, 3))
    def set_sentiment(self, at, topic, sentiment):
        own = self.now[at]
        self.amend(at, own | {topic: sentiment} if topic in own else own, sentiment=(topic, sentiment))

    @rule(at=places)
    def no_topic(self, at):
        decide(self.project, [Edit(at, "label", annotation=Annotation(()))])
        self.becomes({at: {}})

    @precondition(lambda self: any(self.now))
    @rule(topic=numbers)
    def split(self, topic):
        at = next(at for at, own in enumerate(self.now) if own)
        if not self.project.ledger.state(at).spans:
            decide(self.project, [Edit(at, "spans", runs=[(0, next(iter(self.now[at]))), (2, topic)])])
            self.becomes({at: self.now[at] | {topic: self.now[at].get(topic, NO_SENTIMENT)}})

    @rule(old=numbers, new=numbers)
    def replace_in_bulk(self, old, new):
        planned = bulk.plan_amendment(self.project, np.arange(3), Amendment((new,), (old,)), protects=False)
        changes = {at: exchanged(own, old, new) for at, own in enumerate(self.now) if old in own and old != new}
        assert planned.chosen.tolist() == list(changes)
        if changes:
            bulk.relabel(self.project, planned)
            self.becomes(changes)

    @rule(forwards=st.booleans())
    def undo_or_redo(self, forwards):
        if self.future if forwards else len(self.past) > 1:
            (redo if forwards else undo)(self.project)
            source, target = (self.future, self.past) if forwards else (self.past, self.future)
            target.append(source.pop())

    @rule(topic=numbers, into=numbers)
    def merge_and_take_it_back(self, topic, into):
        if topic != into:
            topics.merge_topics(self.project, topic, into)
            merged = [list(exchanged(own, topic, into)) for own in self.now]
            assert [list(one.topics) for one in self.project.corpus.annotations.listed()[:3]] == merged
            undo(self.project)
            self.future = []

    @rule()
    def import_a_newer_version_and_reopen(self):
        self.versions += 1
        assert not import_version(self.project, corpus(self.versions)).contradictions
        self.workspace = Workspace(self.folder)

    @invariant()
    def gold_is_what_was_decided_and_holds_the_topic_of_each_span(self):
        project = self.project
        for at, own in enumerate(self.now):
            assert project.corpus.annotations[at].pairs() == list(own.items())
            assert {topic for *_, topic in project.ledger.state(at).spans} <= own.keys()
        differing = sum(own != first or [*own][:1] != [*first][:1] for own, first in zip(self.now, FILE, strict=True))
        assert counts.totals(project).relabelled == differing


TestAmending = Amending.TestCase
TestAmending.settings = settings(max_examples=10, stateful_step_count=15, deadline=None, derandomize=True)
