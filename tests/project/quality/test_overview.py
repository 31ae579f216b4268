import html
import json
import re

import numpy as np
import pytest

from tests.helpers import acting, by_vendors, finish, opened, run_cli
from topiclens import Corpus, write_corpus
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.quality.annotators import annotators, to_send_back
from topiclens.project.quality.overview import Step, overview
from topiclens.project.quality.verdict import next_step, verdict
from topiclens.project.queues.contents import errors_queue, narrowed, queue_at, sample_queue
from topiclens.project.queues.filters import Filter
from topiclens.project.queues.places import resume
from topiclens.project.team.sharing import share_out
from topiclens.report import render_report
from topiclens.store.workspace import Workspace


def predictions_in_use(project):
    return PredictionsInUse(project, latest_trainings(project)[0])


@pytest.fixture(scope="module")
def delivery(sample):
    return by_vendors(sample, 1, careless="B")


@pytest.fixture(scope="module")
def audited(delivery, tmp_path_factory):
    """The tests share it, so each decides other sentences, and compares with what it found before."""
    workspace = Workspace(tmp_path_factory.mktemp("audited"))
    project = opened(workspace, workspace.import_corpus(delivery, "delivery"))
    finish(predictions_in_use(project).audit.job)
    return project


def test_the_overview_the_report_and_the_command_agree(audited, delivery, tmp_path):
    write_corpus(delivery, tmp_path / "delivery.jsonl")
    checked = json.loads(
        run_cli("check", tmp_path / "delivery.jsonl", "--by", "vendor", "--by", "topic", "--json").stdout
    )
    project = acting(audited)
    found, report = overview(project, predictions_in_use(project)), render_report(project).decode()
    summary, details = report.split('<article class="details">')
    assert found.findings.total.share == checked["suspect_share"]
    assert f"<b>{found.findings.total.suspects}</b>likely errors ({checked['suspect_share']:.1%} of 3,890" in summary
    for column, own in ("vendor", found.slices("vendor")), ("topic", found.findings.topics.values()):
        rows = [(one["value"], one["suspect_share"], one["low"], one["high"]) for one in checked["slices"][column]]
        assert [(one.value, one.share, one.low, one.high) for one in own] == rows
        printed = [(name, f"{share:.1%}, {100 * low:.1f} to {high:.1%}") for name, share, low, high in rows]
        assert sorted(charted(details, f"by (<bdi>)?{column}")) == sorted(printed)
    assert [(column, one.value) for column, one in found.standing_out] == [("vendor", "B")]
    assert charted(summary, "by <bdi>vendor")[0][0] == "B" and "▲ 1 of 4 stands out." in summary
    said = verdict(project, found).sentence
    assert said.startswith("The error rate is not known yet") and said in html.unescape(summary)
    assert next_step(found).outlook in html.unescape(summary)


def charted(report, heading):
    """The name and the figures in each row of the chart under a heading."""
    table = re.search(f"{heading}.*?</table>", report, re.DOTALL)[0]
    rows = re.findall(
        r'<tr.*?<th>.*?<bdi>(.*?)</bdi>.*?class="interval" role="img" aria-label="(.*?)"', table, re.DOTALL
    )
    return [(html.unescape(name), figures) for name, figures in rows]


def test_what_only_the_audit_doubts_is_sent_back_to_nobody(audited):
    cards = annotators(audited, "vendor").scorecards
    for one in overview(audited, predictions_in_use(audited)).slices("vendor"):
        assert one.suspects and cards[one.value].labels == one.sentences
        assert to_send_back(audited, "vendor", one.value) == []


def test_the_report_has_every_column_and_its_times_say_their_zone(delivery, workspace):
    documents = list(delivery.documents())
    for number, document in enumerate(documents):
        for at, sentence in enumerate(document["sentences"]):
            vendor = sentence.pop("vendor")
            sentence |= {f"lot{one}": (number + at) % (one + 2) for one in range(14)} | {"year": 2020, "vendor": vendor}
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents(documents, delivery.topics), "wide"))
    finish(predictions_in_use(project).audit.job)
    summary, details = render_report(project).decode().split('<article class="details">')
    assert charted(summary, "by <bdi>vendor")[0][0] == "B"
    assert all(f"<bdi>{column}</bdi>" in details for column in overview(project, predictions_in_use(project)).columns)
    assert set(re.findall(r"\d \d\d:\d\d(.{4})", summary + details)) == {" UTC"}


def test_the_overview_finds_the_planted_habit_and_leads_to_it(audited):
    found, names = overview(audited, predictions_in_use(audited)), audited.corpus.topics
    [habit] = found.findings.habits
    assert (names[habit.topic], names[habit.suggested], habit.opens) == ("Summary/Verdict", "Introduction", True)
    listed = errors_queue(audited, predictions_in_use(audited), Filter(topic=habit.topic, suggested=habit.suggested))
    assert habit.suspects == listed.size
    assert found.next_step == Step.HABIT and found.rates is None


def test_a_figure_opens_exactly_its_sentences(audited, delivery):
    in_use, in_b = predictions_in_use(audited), Filter("vendor", "B")
    findings = overview(audited, in_use, in_b).findings
    [pair] = findings.confusions(1)
    queue = errors_queue(audited, in_use, in_b._replace(topic=pair.topic, suggested=pair.suggested))
    assert len(queue.item_of) == pair.suspects and set(pair.examples) <= queue.item_of.keys()
    assert {delivery.sentence_extras[at]["vendor"] for at in queue.item_of} == {"B"}
    assert queue_at(audited, queue.origin, json.loads(json.dumps(queue.address))).items == queue.items
    assert len(errors_queue(audited, in_use, in_b).item_of) == findings.total.suspects


def test_a_filter_by_status_holds_still_and_keeping_every_suspect_lowers_the_outlook(audited):
    project, in_b = acting(audited), Filter("vendor", "B")
    in_use, unreviewed = predictions_in_use(project), in_b._replace(status="unreviewed", batch=project.gold.batch)
    before, outlook = errors_queue(project, in_use, unreviewed), overview(project, in_use, in_b).outlook
    kept = [at for item in before.items[:40] for at in item.sentences]
    decide(project, [Edit(at, "label") for at in kept])

    project = acting(project)
    in_use, found = predictions_in_use(project), overview(project, predictions_in_use(project), in_b)
    assert errors_queue(project, in_use, unreviewed).items == before.items
    again = errors_queue(project, in_use, in_b._replace(status="reviewed", batch=project.gold.batch))
    assert again.items == before.items[:40] and resume(project, again).item == 0
    assert (found.findings.total.reviewed, found.changed) == (len(kept), 0)
    assert found.outlook.errors < outlook.errors / 3
    assert next_step(found).outlook.endswith(f"{len(kept)} reviews found 0.")


def test_open_blind_work_is_in_neither_the_figure_nor_the_list(audited):
    whole = errors_queue(audited, predictions_in_use(audited))
    share_out(audited, "Some", whole.items, 3, ["kim", "lee"], 1)
    kim, given = acting(audited, "kim", "reviewer"), whole.sentences_before[3]
    assert (
        errors_queue(kim, predictions_in_use(kim)).size
        == overview(kim, predictions_in_use(kim)).findings.total.suspects
        == whole.size - given
    )
    assert sum(card.labels for card in annotators(kim, "vendor").scorecards.values()) == len(kim.corpus.texts) - given


def test_a_blind_queue_takes_no_filter(audited):
    queue = sample_queue(audited)
    assert narrowed(audited, predictions_in_use(audited), queue, Filter(topic=0)) is queue
    assert np.ptp(audited.corpus.labels[list(queue.item_of)]) > 0


def test_what_is_set_aside_leaves_the_counts_at_once(audited):
    before = overview(now := acting(audited), predictions_in_use(now))
    total, changed = before.findings.total, before.changed
    chosen = [at for at in before.findings.suspects.tolist() if not before.findings.is_reviewed[at]][-3:]
    decide(now, [Edit(at, "aside") for at in chosen])
    after = overview(now := acting(audited), predictions_in_use(now))
    assert errors_queue(now, predictions_in_use(now), Filter().as_of_now(now)).size == after.findings.total.suspects
    undo(now)
    assert (after.findings.total.suspects, after.findings.total.sentences) == (total.suspects - 3, total.sentences - 3)
    assert (after.changed, after.findings.total.reviewed) == (changed, total.reviewed)
