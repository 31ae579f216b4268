"""Downloading an encoder and encoding a version of a corpus, as background work. The vectors have their own cache."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.encoder import open_encoder
from topiclens.encoder.sources import download_notice
from topiclens.errors import TopicLensError
from topiclens.files import whole_file
from topiclens.jobs import cache
from topiclens.jobs.job import Job
from topiclens.jobs.results import job_for
from topiclens.store.encoders import ChosenEncoder
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace

_FILE = "encoded"


def encoding_job(workspace: Workspace, ledger: Ledger, encoder: ChosenEncoder, is_optional: bool) -> Job:
    """It needs no labels, so every training of the version has the same one. It `is_optional` if nobody chose it."""
    settings = {"encoder": encoder, "is_optional": is_optional}
    job = job_for(workspace, ledger, trainings(ledger)[0], "encoding", encoder.digest, [_FILE], **settings)
    folder = job.folder.parents[1] / cache.ENCODING / encoder.digest
    with suppress(OSError):  # where the user's caches were emptied, it has to be done again
        if not Path(os.fsdecode((folder / _FILE).read_bytes())).exists():
            (folder / _FILE).unlink()
    return replace(job, folder=folder, background=True)


def usable(encoder: list[str] | None) -> str | None:
    """The name of a `ChosenEncoder` from a job's order. No other job than this module's may start a download."""
    if encoder is None:
        return None
    name, identity = encoder
    if not (opened := open_encoder(name)).is_downloaded:
        raise TopicLensError("The sentence encoder is no longer on this machine. Switch it off and on to download it.")
    if opened.identity != identity:
        raise TopicLensError(f"The encoder {name} has changed. Start the app with --encoder to use it as it is now.")
    return name


def work(corpus: Corpus, folder: Path, stage: Callable[[str], Progress], encoder: list[str], is_optional: bool) -> None:
    from topiclens.models.plus.base_models import encoded_texts

    opened = open_encoder(encoder[0])
    opened.load(None if opened.is_downloaded else stage(download_notice(opened.name).removesuffix(".")), is_optional)
    usable(encoder)
    progress = stage("Encoding sentences")
    opened.encode(encoded_texts(corpus), progress)
    with whole_file(folder / _FILE) as file:
        file.write(os.fsencode(opened.network_file))
