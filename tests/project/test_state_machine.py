"""Two reviewers and a lead do anything in any order. A plain model, by names and texts, says what must result."""

import csv
import io
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from pages.server.states import state_data
from tests.helpers import opened
from topiclens import Corpus, TopicLensError
from topiclens.analysis.quality.twins import Twins
from topiclens.analysis.suspicion import Reason, Suspicion
from topiclens.project.corpora import import_version
from topiclens.project.export import changes_csv, corrected_corpus
from topiclens.project.labels import bulk, counts, history, topics
from topiclens.project.labels.editing import Edit, decide, redo, undo
from topiclens.project.origins import ADJUDICATION, READER
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.quality.annotators import PARTS, annotator_queue, annotators, to_send_back
from topiclens.project.quality.overview import overview
from topiclens.project.queues.contents import disputes_queue, errors_queue, twins_queue
from topiclens.project.queues.filters import Filter
from topiclens.project.reviewed import REVIEWED, disputes
from topiclens.report import render_report
from topiclens.store.database import one_connection
from topiclens.store.workspace import Workspace

NAMES = "ABCD"
PEOPLE = {"one": "reviewer", "two": "reviewer", "lead": "lead"}
people, topic_numbers, places = st.sampled_from(list(PEOPLE)), st.integers(0, 3), st.integers(0, 2)


@dataclass(eq=False)
class Said:
    """One decision. `parts` are the topics of the two halves, if it is split."""

    who: str
    text: str
    action: str
    label: int | None = None
    parts: tuple | None = None
    overrules: bool = False
    cancels: list = field(default_factory=list)


@dataclass(eq=False)
class Step:
    said: list = field(default_factory=list)
    merge: tuple | None = None
    rename: tuple | None = None
    is_on: bool = True


def vendor_of(text):
    return "XXY"[int(text.split()[-1]) % 3]


class Audited(PredictionsInUse):
    """The corpus is too small for the real audit. This one doubts all but the last label, in favour of B or else C."""

    @property
    def audit(self):
        label = self.training.labels.astype(int)
        none, is_doubted = np.zeros(len(label)), (label >= 0) & (np.arange(len(label)) < len(label) - 1)
        suggested, reason = np.where(is_doubted, 1 + (label == 1), label), is_doubted * Reason.WORDS
        suspicion = Suspicion(none, suggested, reason, none > 0, label, none + 0.5, none.astype(int))
        twins = Twins(np.arange(4), np.array([0, 4]))
        return SimpleNamespace(suspicion=lambda: suspicion, twins=lambda: twins, job=SimpleNamespace(folder=""))


class Reviewing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.file = {f"Words of sentence {number}": number % 4 for number in range(5)}
        self.workspace = Workspace(self.folder)
        self.workspace.import_corpus(self.corpus(), "corpus")
        self.steps, self.made = [], 0
        self.done, self.undone = {who: [] for who in PEOPLE}, {who: [] for who in PEOPLE}

    def teardown(self):
        shutil.rmtree(self.folder)

    def corpus(self):
        sentences = [
            {"text": text, "label": NAMES[label], "vendor": vendor_of(text)} for text, label in self.file.items()
        ]
        return Corpus.from_documents([{"id": "d", "sentences": sentences}], NAMES)

    def project(self, who="lead"):
        return opened(self.workspace, 1, who, PEOPLE[who])

    # The model

    def add(self, who, **parts):
        self.steps.append(step := Step(**parts))
        self.done[who].append(step)
        self.undone[who].clear()

    def root(self, topic):
        groups = {number: number for number in range(4)}
        for first, second in (step.merge for step in self.steps if step.is_on and step.merge):
            if groups[first] == first:
                groups = {one: groups[second] if root == first else root for one, root in groups.items()}
        return groups[topic]

    def name(self, topic):
        renames = [step.rename for step in self.steps if step.is_on and step.rename]
        return dict([*enumerate(NAMES), *renames])[self.root(topic)]

    def living(self, text):
        kept, cancelled = [], []
        for one in reversed([one for step in self.steps if step.is_on for one in step.said if one.text == text]):
            if one not in cancelled:
                cancelled += one.cancels
                kept.insert(0, one)
        return kept

    def standing(self, text):
        found = []
        for one in (one for one in self.living(text) if not one.cancels):
            found = [other for other in found if other.who != one.who and not one.overrules]
            found += [one] * (one.action != "clear")
        return found

    def state(self, text, root=None):
        """The label, the two halves' topics or None, and the status."""
        root = root or self.root

        def opinion(one):
            parts = one.parts and tuple(map(root, one.parts))
            return root(one.label), parts if parts and parts[0] != parts[1] else None

        imported, standing = (root(self.file[text]), None), self.standing(text)
        labelled = [one for one in standing if one.action in ("label", "aside")]
        opinions = {"aside" if one.action == "aside" else opinion(one) for one in labelled}
        if opinions == {"aside"}:
            return *opinion(labelled[-1]), "set aside"
        if len(opinions) > 1:
            return *next((opinion(one) for one in labelled if one.overrules), imported), "conflict"
        if opinions:
            return *opinion(labelled[0]), "confirmed" if opinions == {imported} else "changed"
        return (*opinion(standing[-1]), "unsure") if standing else (*imported, "unreviewed")

    def gold(self, text):
        label, _, status = self.state(text)
        return -1 if status == "set aside" else label

    def said(self, who, text, action, label=None, parts=None, overrules=False):
        """What a decision leaves as it was stays under the topic that it had before any merge."""
        before, its_parts, _ = self.state(text, root=lambda topic: topic)
        shown = its_parts and tuple(map(self.root, its_parts))
        if shown and (parts == shown or (parts == () and shown[0] == shown[1])):
            parts = its_parts
        return Said(who, text, action, before if self.root(before) == label else label, parts or None, overrules)

    def relabelled(self, who, text, topic, overrules):
        _, parts, _ = self.state(text)
        return self.said(who, text, "label", topic, parts if parts and topic in parts else None, overrules)

    # What people do

    @initialize(into=topic_numbers, labels=st.lists(st.tuples(people, places, st.none() | topic_numbers), max_size=4))
    def begin_in_the_thick_of_it(self, into, labels):
        """Short runs would seldom get as far as a conflict under a merge."""
        self.merge("lead", 0, into)
        for who, at, topic in labels:
            self.label(who, at, topic, False)

    @rule(who=people, at=places, topic=st.none() | topic_numbers, rules=st.booleans())
    def label(self, who, at, topic, rules):
        text, rules = list(self.file)[at], rules and who == "lead"
        decide(self.project(who), [Edit(at, "label", topic)], ADJUDICATION if rules else READER)
        self.add(
            who, said=[self.relabelled(who, text, self.state(text)[0] if topic is None else self.root(topic), rules)]
        )

    @rule(who=people, at=places, first=topic_numbers, second=topic_numbers)
    def split(self, who, at, first, second):
        text, parts = list(self.file)[at], (self.root(first), self.root(second))
        decide(self.project(who), [Edit(at, "spans", runs=[(0, first), (3, second)])])
        label = self.state(text)[0] if self.state(text)[0] in parts else parts[0]
        self.add(who, said=[self.said(who, text, "label", label, parts if parts[0] != parts[1] else ())])

    @rule(who=people, at=places, action=st.sampled_from(["unsure", "clear"]))
    def doubt_or_withdraw(self, who, at, action):
        text = list(self.file)[at]
        decide(self.project(who), [Edit(at, action)])
        self.add(who, said=[self.said(who, text, action, *self.state(text)[:2])])

    @rule(who=people, at=places, rules=st.booleans())
    def set_aside(self, who, at, rules):
        text, rules = list(self.file)[at], rules and who == "lead"
        decide(self.project(who), [Edit(at, "aside")], ADJUDICATION if rules else READER)
        self.add(who, said=[self.said(who, text, "aside", *self.state(text)[:2], overrules=rules)])

    @rule(who=people, protects=st.booleans())
    def set_aside_in_bulk(self, who, protects):
        project, protects = self.project(who), protects or who != "lead"
        texts = [text for text in list(self.file)[1:3] if self.state(text)[2] != "set aside"]
        texts = [text for text in texts if not protects or self.state(text)[2] == "unreviewed"]
        planned = bulk.plan_set_aside(project, np.arange(1, 3), protects=protects)
        assert [project.corpus.texts[at] for at in planned.chosen] == texts
        if texts:
            bulk.relabel(project, planned)
            self.add(who, said=[self.said(who, text, "aside", *self.state(text)[:2], overrules=True) for text in texts])

    @rule(who=people, forwards=st.booleans())
    def undo_or_redo(self, who, forwards):
        (redo if forwards else undo)(self.project(who))
        source, target = (self.undone[who], self.done[who]) if forwards else (self.done[who], self.undone[who])
        if source:
            target.append(source.pop())
            target[-1].is_on = forwards

    @rule(who=people, topic=topic_numbers, protects=st.booleans())
    def relabel_in_bulk(self, who, topic, protects):
        project, topic, protects = self.project(who), self.root(topic), protects or who != "lead"
        texts = [text for text in list(self.file)[:3] if self.gold(text) != topic]
        texts = [text for text in texts if not protects or self.state(text)[2] == "unreviewed"]
        planned = bulk.plan_relabel(project, np.arange(3), topic, protects=protects)
        assert [project.corpus.texts[at] for at in planned.chosen] == texts
        if texts:
            bulk.relabel(project, planned)
            self.add(who, said=[self.relabelled(who, text, topic, True) for text in texts])

    @rule(who=people, topic=topic_numbers, into=topic_numbers)
    def merge(self, who, topic, into):
        if who == "lead" and self.root(topic) == topic != into == self.root(into):
            topics.merge_topics(self.project(), topic, into)
            self.add(who, merge=(topic, into))
        else:
            with pytest.raises(TopicLensError):
                topics.merge_topics(self.project(who), topic, into)

    @precondition(lambda self: any(step.merge and step.is_on for step in self.steps))
    @rule()
    def take_back_the_first_merge(self):
        topics.take_back(self.project(), topics.merges(self.project())[0])
        step = next(step for step in self.steps if step.merge and step.is_on)
        step.is_on = False
        self.done["lead"].remove(step)
        self.undone["lead"].append(step)

    @precondition(lambda self: any(step.merge and step.is_on for step in self.steps))
    @rule()
    def train_under_a_merge_and_take_it_back(self):
        self.train_again()
        self.take_back_the_first_merge()

    @rule(topic=topic_numbers)
    def rename(self, topic):
        self.made += 1
        topics.rename_topic(self.project(), self.root(topic), f"Name {self.made}")
        self.add("lead", rename=(self.root(topic), f"Name {self.made}"))

    @precondition(lambda self: any(step.said for step in self.steps))
    @rule(back=st.integers(0, 3))
    def revert(self, back):
        project = self.project()
        events = [event for event in history.events(project, history.Filter()) if event.decision]
        said = [one for step in reversed(self.steps) for one in step.said]
        event, one = events[back % len(events)], said[back % len(events)]
        living = self.living(one.text)
        assert history.may_revert(project, event) == (one in living and one.text in self.file)
        if history.may_revert(project, event):
            later = [other for other in living[living.index(one) + 1 :] if not other.cancels]
            later = [other for other in later if other.overrules or other.who == one.who]
            assert history.fate(project, event) == ("replaced" if later else "stands")
            history.revert(project, event, insists=bool(later))
            self.add("lead", said=[Said("lead", one.text, "clear", cancels=[one, *later])])

    @rule()
    def train_again(self):
        retrain(self.project("one"))
        in_use = PredictionsInUse(project := self.project(), latest_trainings(project)[0])
        assert in_use.training.labels.tolist() == [self.gold(text) for text in self.file] and not in_use.is_behind

    @rule(at=places, topic=topic_numbers, drops=st.booleans())
    def import_a_newer_version(self, at, topic, drops):
        """A sentence comes in at the top, and perhaps one goes. One that nobody has decided gets another label."""
        self.made += 1
        text = list(self.file)[at]
        if drops:
            del self.file[text]
        elif not any(one.text == text for step in self.steps for one in step.said):
            self.file[text] = topic
        self.file = {f"More of number {self.made}": topic, **self.file}
        import_version(self.project(), self.corpus())

    @rule()
    def reopen(self):
        self.workspace = Workspace(self.folder)

    # What must hold

    @invariant()
    def no_decision_is_lost_or_invented(self):
        project = self.project()
        [document] = corrected_corpus(project).documents()
        for at, (text, exported) in enumerate(zip(self.file, document["sentences"], strict=True)):
            label, parts, status = self.state(text)
            assert (exported["label"], exported["status"]) == (self.name(label), status)
            assert [name for *_, name in exported.get("spans", ())] == [self.name(part) for part in parts or ()]
            assert exported["original_label"] == NAMES[self.file[text]]
            assert project.corpus.labels[at] == self.gold(text)
            shown = state_data(project, READER, at)
            assert (shown["topics"], shown["status"]) == ((label,), status)
            assert project.ledger.unmerged(at).label == self.state(text, root=lambda topic: topic)[0]
            assert [one["reviewer"] for one in shown.get("decisions", ())] == [one.who for one in self.standing(text)]

    @invariant()
    @one_connection()
    def the_counts_the_changes_and_the_report_agree(self):
        project, states = self.project(), {text: self.state(text) for text in self.file}
        reviewed = sum(status != "unreviewed" for *_, status in states.values())
        changed = [text for text, state in states.items() if state[:2] != (self.root(self.file[text]), None)]
        aside = [text for text, state in states.items() if state[2] == "set aside"]
        renamed = [text for text in states if self.name(self.file[text]) != NAMES[self.file[text]]]
        changed = [text for text in changed if text not in aside]
        differing = [text for text in states if text in (*changed, *aside, *renamed)]
        totals = counts.totals(project)
        assert (totals.reviewed, totals.changed, totals.set_aside) == (reviewed, len(changed), len(aside))
        rows = list(csv.DictReader(io.StringIO(changes_csv(project).decode("utf-8-sig"))))
        assert [row["text"] for row in rows] == differing and len(rows) == totals.changed + totals.renamed + len(aside)
        assert [row["text"] for row in rows if row["how"] in ("read", "bulk")] == [
            text for text in states if text in (*changed, *aside)
        ]
        figures = re.findall(r"<b>(\d+)</b>(?:reviewed|changed)", render_report(project).decode())
        assert figures == [str(reviewed), str(len(changed))]

    @invariant()
    @one_connection()
    def every_count_equals_the_list_that_it_opens(self):
        project, texts = self.project(), list(self.file)
        in_use = Audited(project, latest_trainings(project)[0])

        def listed(make, chosen, **more):
            queue = make(project, in_use, chosen._replace(**more).as_of_now(project))
            assert queue.size == len(queue.item_of)
            return [texts[at] for at in sorted(queue.item_of)]

        shares = {one.value: one for one in overview(project, in_use).slices("vendor")}
        for vendor in (None, *shares):
            found = overview(project, in_use, chosen := Filter(vendor and "vendor", vendor))
            suspects, total = listed(errors_queue, chosen), found.findings.total
            seen = [text for text in suspects if self.state(text)[2] != "unreviewed"]
            assert listed(errors_queue, chosen, status=REVIEWED) == seen
            for figure in filter(None, (total, shares.get(vendor))):
                assert (figure.suspects, figure.reviewed) == (len(suspects), len(seen))
            assert found.changed == sum(self.gold(text) != self.root(self.file[text]) for text in seen)
            assert all(vendor in (None, vendor_of(text)) and self.gold(text) != -1 for text in suspects)
            for topic, one in found.findings.topics.items():
                assert one.suspects == len(listed(errors_queue, chosen, topic=topic))
            for pair in found.findings.confusions(16):
                assert pair.suspects == len(listed(errors_queue, chosen, topic=pair.topic, suggested=pair.suggested))
            assert len(found.odd_twins) == len(listed(twins_queue, chosen))

        assert all(
            in_use.suspicion().label[at] in (-1, self.gold(text))
            for at, text in enumerate(texts)
            if not any(one.text == text for step in self.steps for one in step.said)
        )
        conflicts = [at for at, text in enumerate(texts) if self.state(text)[2] == "conflict"]
        assert disputes(project) == list(disputes_queue(project).item_of) == conflicts
        for name, card in annotators(project, "vendor").scorecards.items():
            own = [text for text in texts if vendor_of(text) == name and self.gold(text) != -1]
            settled = [text for text in own if self.state(text)[2] in ("confirmed", "changed")]
            wrong = sum(self.gold(text) != self.root(self.file[text]) for text in settled)
            sizes = [annotator_queue(project, "vendor", name, part).size for part in PARTS]
            corrected, sent = card.reviewed.differing if card.reviewed else 0, to_send_back(project, "vendor", name)
            assert sizes == [card.labels, 0, corrected, len(sent)] == [len(own), 0, wrong, wrong]


TestReviewing = Reviewing.TestCase
TestReviewing.settings = settings(max_examples=30, stateful_step_count=15)
