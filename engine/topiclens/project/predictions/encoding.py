"""The switch for the sentence encoder.

Switching it on only starts the encoding. A training takes up the encoder once the vectors are there, so the app works
without them until then, and the change reaches a reviewer as any retraining does.
"""

import os

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus
from topiclens.encoder import DEFAULT_ENCODER, open_encoder
from topiclens.encoder.english import looks_english
from topiclens.errors import TopicLensError
from topiclens.jobs.encoding import encoding_job
from topiclens.jobs.job import Job, Status
from topiclens.jobs.limit import mark_used
from topiclens.project.memo import remembered
from topiclens.project.project import Imported, Project
from topiclens.project.team.roles import Right
from topiclens.store.encoders import ChosenEncoder, Switch, set_switch, switch_of

_FEW_LABELS = 2000
_FREQUENT_CHANGES = 0.3  # of sentences, against the one before


def served_encoder() -> str:
    """The only encoder that can be switched on in the browser: that of `topiclens app --encoder`, or the default."""
    return os.environ.get("TOPICLENS_ENCODER") or DEFAULT_ENCODER


def switched_encoder(project: Project) -> str | None:
    """The name of the encoder that is switched on for this corpus."""
    encoder = _switch(project).encoder
    return encoder.name if encoder else None


def choose(project: Project, name: str | None) -> None:
    """Set the switch, and start nothing."""
    project.reviewer.require(Right.SWITCH_ENCODER)
    encoder = ChosenEncoder(open_encoder(name).name, open_encoder(name).identity) if name else None
    with project.writing(Right.SWITCH_ENCODER) as db:
        set_switch(db, project.id, encoder)


def switch_on(project: Project) -> None:
    choose(project, served_encoder())
    start(project)


def start(project: Project) -> None:
    """Download the encoder that is switched on, if need be, and encode; also after a failure."""
    project.reviewer.require(Right.SWITCH_ENCODER)
    if job := _job(project):
        job.request()


def switch_off(project: Project) -> None:
    """Stop any encoding. The vectors that are made stay in their cache."""
    job = _job(project)
    choose(project, None)
    if job:
        job.withdraw()


def unfinished_encoding(project: Project) -> tuple[Job, Status] | None:
    """Keep the encoding going, and return it. None if the switch is off or the vectors are there.

    It stays idle if it needs a download that nobody has asked for here, as in a workspace from another machine.
    """
    if (encoder := _switch(project).encoder) is None:
        return None
    job = encoding_job(project.workspace, project.ledger, encoder)
    if (status := job.status()).state in ("idle", "cancelled"):
        if not (job.is_requested() or _needs_no_download(encoder.name)):
            return job, Status("idle")
        status = job.restart()
    return None if status.state == "done" else (job, status)


def ready_encoder(project: Project) -> ChosenEncoder | None:
    """What a new training uses: the encoder that is switched on, once its vectors are there."""
    if (encoder := _switch(project).encoder) is None:
        return None
    job = encoding_job(project.workspace, project.ledger, encoder)
    mark_used(job.folder)
    return encoder if job.status().state == "done" else None


def is_offered(project: Project) -> bool:
    """Whether to suggest the encoder to this reviewer: until someone has chosen, and where it is likely to help."""
    if not project.reviewer.may(Right.SWITCH_ENCODER) or project.stored.is_sample or _switch(project).is_set:
        return False
    return _helps(project.imported)


@remembered
def _helps(imported: Imported) -> bool:
    return is_likely_to_help(imported.gold.imported)


def is_likely_to_help(corpus: Corpus) -> bool:
    """For English text with few labels, or whose topic changes so often that a sentence's neighbours say little."""
    labelled = corpus.labels != UNLABELLED
    pairs = labelled[1:] & labelled[:-1] & (np.diff(corpus.document_of) == 0)
    changes = np.count_nonzero(pairs & (np.diff(corpus.labels) != 0))
    is_needed = labelled.sum() < _FEW_LABELS or changes >= _FREQUENT_CHANGES * pairs.sum()
    return bool(is_needed) and looks_english(corpus.texts)


def _needs_no_download(name: str) -> bool:
    try:
        return open_encoder(name).is_downloaded
    except TopicLensError:  # such as a folder that is gone. The job fails on it too, and pages show why
        return True


def _switch(project: Project) -> Switch:
    with project.workspace.database.reading() as db:
        return switch_of(db, project.id)


def _job(project: Project) -> Job | None:
    encoder = _switch(project).encoder
    return encoding_job(project.workspace, project.ledger, encoder) if encoder else None
