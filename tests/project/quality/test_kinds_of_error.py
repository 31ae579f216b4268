"""The audit of a stored corpus that allows several topics."""

import csv
import json

import pytest

from tests.helpers import acting, finish, opened, run_cli
from tests.spoiled_sets import BOTH, EXTRA, MISSING, NO_TOPIC, WRONG, spoiled_documents
from topiclens import Corpus
from topiclens.analysis.suspicion import KINDS, Kind
from topiclens.project.labels.editing import undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.predictions.advice import advice
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.quality.overview import overview
from topiclens.project.queues.contents import errors_queue, queue_at, twins_queue
from topiclens.project.queues.filters import EVERYTHING, Filter
from topiclens.report import render_report
from topiclens.store.workspace import Workspace

RARE = "The hinge creaks and loud audio."


def documents():
    found = spoiled_documents()
    found[10]["sentences"].append({"text": BOTH, "labels": ["Screen", "Sound"]})
    found[11]["sentences"].append({"text": "Thanks a lot.", "labels": []})
    found[12]["sentences"].append({"text": "Thanks a lot!", "labels": ["Keys", "Sound"]})
    found[13]["sentences"].append({"text": RARE, "labels": ["Sound", "Hinge"]})
    return found


def in_use_of(project):
    return PredictionsInUse(project, latest_trainings(project)[0])


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("sets"))
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents(documents()), "sets"))
    finish(in_use_of(project).audit.job)
    return project


def listed(project, chosen=EVERYTHING, queue=errors_queue):
    return {project.corpus.texts[one.sentences[0]]: one for one in queue(project, in_use_of(project), chosen).items}


def offered(project, text):
    one = advice(in_use_of(project)).offered[project.corpus.texts.index(text)]
    return [project.corpus.topics[topic] for topic in one.topics]


def test_each_suspect_has_its_reason_and_is_offered_its_mended_set(audited):
    project = acting(audited)
    items = listed(project)
    assert items[WRONG].reason == "This sentence reads more like Screen than Keys."
    assert items[EXTRA].reason.startswith("Sound may be extra")
    assert items[MISSING].reason.startswith("Keys may be missing")
    mended = [offered(project, text) for text in (WRONG, EXTRA, MISSING, NO_TOPIC, BOTH)]
    assert mended == [["Screen"], ["Battery"], ["Sound", "Keys"], ["Battery"], ["Sound", "Screen"]]


def test_each_figure_equals_the_list_that_it_opens(audited):
    project = acting(audited)
    findings = overview(project, in_use_of(project)).findings
    assert (findings.total.sentences, findings.total.suspects) == (len(project.corpus.texts), len(listed(project)))
    assert findings.kinds == {name: len(listed(project, Filter(kind=kind))) for name, kind in KINDS.items()}
    assert RARE not in listed(project) and not findings.too_rare
    assert sum(findings.kinds.values()) == findings.total.suspects
    for topic, one in findings.topics.items():
        assert one.sentences == project.corpus.annotations.has(topic).sum()
        assert one.suspects == len(listed(project, Filter(topic=topic)))


def test_a_queue_of_one_kind_is_found_again_by_its_address(audited):
    project = acting(audited)
    queue = errors_queue(project, in_use_of(project), Filter(kind=int(Kind.MISSING)))
    assert {project.corpus.texts[at] for at in queue.item_of} == {MISSING, NO_TOPIC}
    assert queue_at(project, queue.origin, json.loads(json.dumps(queue.address))).items == queue.items


def test_twins_differ_by_their_sets_and_not_by_their_order(audited):
    twins = listed(acting(audited), queue=twins_queue)
    assert set(twins) == {"Thanks a lot.", "Thanks a lot!"}
    assert "labelled no topic" in twins["Thanks a lot!"].reason and "Keys and Sound" in twins["Thanks a lot."].reason


@pytest.mark.parametrize(
    ("topic", "into", "moot"),
    [("Keys", "Screen", WRONG), ("Keys", "Sound", MISSING), ("Sound", "Battery", EXTRA), ("Battery", "Sound", EXTRA)],
)
def test_a_merge_ends_the_doubts_that_it_makes_moot_until_it_is_undone(audited, topic, into, moot):
    before = list(listed(acting(audited)))
    merge_topics(acting(audited), *map(audited.corpus.topics.index, (topic, into)))
    try:
        project = acting(audited)
        assert moot not in listed(project) and NO_TOPIC in listed(project)
        assert offered(project, moot) == [into] and topic not in offered(project, NO_TOPIC)
    finally:
        undo(acting(audited))
    assert list(listed(acting(audited))) == before


def test_the_commands_and_the_report_agree_with_the_overview(audited, tmp_path):
    project, path = acting(audited), tmp_path / "sets.jsonl"
    path.write_text("\n".join(map(json.dumps, documents())))
    kinds = overview(project, in_use_of(project)).findings.kinds
    assert json.loads(run_cli("check", path, "--json").stdout)["kinds"] == kinds
    report = render_report(project).decode()
    assert f"and {kinds['missing']} a topic missing" in report and "may be extra" in report
    run_cli("audit", path, "--out", tmp_path / "out.csv", "--only", "missing")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert {(row["text"], row["topic"], row["labels"]) for row in rows[:3]} == {
        (WRONG, "Screen", '["Keys"]'),
        (MISSING, "Keys", '["Sound"]'),
        (NO_TOPIC, "Battery", "[]"),
    }
