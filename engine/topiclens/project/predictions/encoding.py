"""The switch for the sentence encoder.

Until a lead sets it, it is on where the encoder helps. Being on only starts the encoding. A training takes up the
encoder once the vectors are there, so the app works without them until then, and the change reaches a reviewer as any
retraining does.
"""

from pathlib import Path

from topiclens.encoder import AUTO, DEFAULT_ENCODER, open_encoder
from topiclens.errors import TopicLensError
from topiclens.jobs.encoding import encoding_job
from topiclens.jobs.job import Job, Status
from topiclens.jobs.limit import mark_used
from topiclens.models.auto_encoder import encoder_setting, is_likely_to_help, known_obstacle
from topiclens.project.memo import remembered
from topiclens.project.project import Imported, Project
from topiclens.project.team.roles import Right
from topiclens.store.encoders import ChosenEncoder, Switch, set_switch, switch_of

_tried: set[Path] = set()  # the folders of the jobs that this process has started without being asked


def served_encoder() -> str | None:
    """The only one that the browser can switch on: that of `topiclens app --encoder`, or the default.

    None under `--encoder none`, when no corpus has one. What leads have chosen stays stored.
    """
    return DEFAULT_ENCODER if (setting := encoder_setting()) == AUTO else setting


def switched_encoder(project: Project) -> str | None:
    """The name of the encoder that is switched on for this corpus."""
    encoder = _switch(project).encoder
    return encoder.name if encoder else None


def choose(project: Project, name: str | None) -> None:
    """Set the switch, and start nothing."""
    project.reviewer.require(Right.SWITCH_ENCODER)
    encoder = _named(name) if name else None
    with project.writing(Right.SWITCH_ENCODER) as db:
        set_switch(db, project.id, encoder)


def switch_on(project: Project) -> None:
    project.reviewer.require(Right.SWITCH_ENCODER)
    if (name := served_encoder()) is None:
        raise TopicLensError("This server was started with --encoder none.")
    choose(project, name)
    start(project)


def start(project: Project) -> None:
    """Download the encoder that is switched on, if need be, and encode; also after a failure."""
    project.reviewer.require(Right.SWITCH_ENCODER)
    if job := _job(_switch(project), project):
        job.request()


def switch_off(project: Project) -> None:
    """Stop any encoding. The vectors that are made stay in their cache."""
    job = _job(_switch(project), project)
    choose(project, None)
    if job:
        job.withdraw()


def unfinished_encoding(project: Project) -> tuple[Job, Status] | None:
    """Keep the encoding going, and return it. None if the switch is off or the vectors are there.

    An encoder that was chosen stays idle if it needs a download that nobody has asked for here, as in a workspace from
    another machine. One that nobody chose is downloaded, and after a failure each new server tries it once.
    """
    if (job := _job(switch := _switch(project), project)) is None or switch.encoder is None:
        return None
    status, is_first = job.status(), not switch.is_set and job.folder not in _tried
    if status.state in ("idle", "cancelled") or (status.state == "failed" and is_first):
        if switch.is_set and not (job.is_requested() or _needs_no_download(switch.encoder.name)):
            return job, Status("idle")
        _tried.add(job.folder)
        status = job.restart()
    return None if status.state == "done" else (job, status)


def ready_encoder(project: Project) -> ChosenEncoder | None:
    """What a new training uses: the encoder that is switched on, once its vectors are there."""
    if (job := _job(switch := _switch(project), project)) is None:
        return None
    mark_used(job.folder)
    return switch.encoder if job.status().state == "done" else None


def is_automatic(project: Project) -> bool:
    """Whether nobody has chosen, for this corpus or for the server."""
    return not _stored_switch(project).is_set and encoder_setting() == AUTO


def obstacle(project: Project) -> str | None:
    """Why this corpus goes without the encoder that it would get by itself."""
    return known_obstacle() if is_automatic(project) and _helps(project.imported) else None


@remembered
def _helps(imported: Imported) -> bool:
    return is_likely_to_help(imported.gold.imported)


def _needs_no_download(name: str) -> bool:
    try:
        return open_encoder(name).is_downloaded
    except TopicLensError:  # such as a folder that is gone. The job fails on it too, and pages show why
        return True


def _stored_switch(project: Project) -> Switch:
    with project.workspace.database.reading() as db:
        return switch_of(db, project.id)


def _switch(project: Project) -> Switch:
    """As it takes effect."""
    if (setting := encoder_setting()) is None:
        return Switch(None, False)
    if (stored := _stored_switch(project)).is_set:
        return stored
    if setting != AUTO:
        return Switch(_named(setting), False)
    return Switch(_named(DEFAULT_ENCODER) if _helps(project.imported) and not known_obstacle() else None, False)


def _named(name: str) -> ChosenEncoder:
    return ChosenEncoder(open_encoder(name).name, open_encoder(name).identity)


def _job(switch: Switch, project: Project) -> Job | None:
    encoder = switch.encoder
    return encoding_job(project.workspace, project.ledger, encoder, not switch.is_set) if encoder else None
