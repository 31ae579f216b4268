"""Tiny corpora, and the command line run in this process."""

import io
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from topiclens import Corpus
from topiclens.cli import main
from topiclens.jobs.cache import tokenised
from topiclens.project import Project, Reviewer
from topiclens.project.labels import bulk
from topiclens.store.workspace import SAMPLE_NAME


def make_corpus(*documents, topics=()):
    """Each document is a list of `(text, label)` pairs, or bare texts for unlabelled sentences. Ids are d1, d2, …"""
    pairs = [[(one, None) if isinstance(one, str) else one for one in document] for document in documents]
    records = [
        {"id": f"d{number}", "sentences": [{"text": text, "label": label} for text, label in document]}
        for number, document in enumerate(pairs, start=1)
    ]
    return Corpus.from_documents(records, topics)


def tiny_reviews(documents=6):
    """Different reviews that any model gets right: two sentences each on Display, Keyboard and Sound, in that order."""
    sentences = [
        ("The screen is bright and sharp.", "Display"),
        ("Bright colours fill screen {}.", "Display"),
        ("The keys have firm travel.", "Keyboard"),
        ("Firm typing suits keys {}.", "Keyboard"),
        ("The speakers give loud bass.", "Sound"),
        ("Loud music rattles speakers {}.", "Sound"),
    ]
    return make_corpus(*([(text.format(number), label) for text, label in sentences] for number in range(documents)))


def main_topics(corpus):
    """Only the ids, the text and each sentence's main topic."""
    return Corpus(corpus.ids, corpus.starts, corpus.texts, corpus.labels, corpus.topics)


def import_as_sample(workspace, corpus):
    """Store `corpus` in the sample's place, with its name and guidelines, and return its id."""
    return workspace.import_once(corpus, SAMPLE_NAME, is_sample=True)


class Run(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_cli(*args):
    """Run `topiclens ARGS`. An exception that a user would see as a traceback is raised."""
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    with patch.object(sys, "argv", ["topiclens", *map(str, args)]), redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    if isinstance(code, str):  # as the interpreter treats it
        print(code, file=stderr)
        code = 1
    return Run(code, stdout.getvalue(), stderr.getvalue())


def finish(job):
    """Run a background job to its end, and return its last status."""
    deadline = time.monotonic() + 300
    while (status := job.ensure()).state == "running" and time.monotonic() < deadline:
        time.sleep(0.05)
    return status


def work_here(job, corpus):
    """Do a job's work on `corpus` in this process, which spares the seconds that a worker takes to start."""
    job.folder.mkdir(parents=True, exist_ok=True)
    if job.status().state != "done":
        work, corpus = import_module(job.order["module"]).work, tokenised(corpus, job.folder.parents[1])
        work(corpus, job.folder, lambda message: lambda done: None, **job.order["settings"])


def opened(workspace, corpus_id=1, name="first", role="owner"):
    """A corpus of the workspace, as one reviewer has it open."""
    return Project.open(workspace, corpus_id, Reviewer(name, role))


def acting(project, name=None, role=None):
    """The same corpus opened afresh, perhaps by someone else."""
    return opened(project.workspace, project.id, name or project.reviewer.name, role or project.reviewer.role)


def bulk_relabel(project, sentences, topic, protects=True):
    bulk.relabel(project, bulk.plan(acting(project), np.array(sentences, dtype=int), topic, protects=protects))


def by_vendors(corpus, seed, careless=None):
    """Deal the documents out to the vendors A to D. The `careless` one labels a fifth of their sentences at random."""
    rng, documents = np.random.default_rng(seed), list(corpus.documents())
    for document, turn in zip(documents, rng.permutation(len(documents)), strict=True):
        for sentence in document["sentences"]:
            sentence["vendor"] = "ABCD"[turn % 4]
            if sentence["vendor"] == careless and rng.random() < 0.2:
                sentence["label"] = corpus.topics[rng.integers(len(corpus.topics))]
    return Corpus.from_documents(documents, corpus.topics)
