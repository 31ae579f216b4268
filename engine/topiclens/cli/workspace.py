"""`topiclens import`, `fetch`, `export` and `report`: the workspace without the browser."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from topiclens.cli.common import CorpusArgument, WorkspaceOption, progress_bar, warn
from topiclens.cli.reading import WRITTEN, ReadFlags, reading_of, with_read_flags, write
from topiclens.errors import TopicLensError
from topiclens.progress import phase

if TYPE_CHECKING:
    from topiclens.corpus.keys import Key
    from topiclens.formats import ParsedFile
    from topiclens.project import Project
    from topiclens.project.predictions.in_use import PredictionsInUse
    from topiclens.project.versions import LeftBehind, Preview

Fetched = Literal["laptop", "oposum-tv", "oposum-keyboards", "oposum-bluetooth", "mams", "csabstruct"]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A corpus in the workspace.")]


@with_read_flags
def import_(
    source: CorpusArgument,
    name: Annotated[
        str,
        typer.Option(
            "--name", metavar="NAME", help="What to call it. If the name is in use, this is its next version."
        ),
    ],
    workspace: WorkspaceOption = None,
    drop_added: Annotated[
        bool, typer.Option("--drop-added", help="Drop the documents added under Label new text that the file lacks.")
    ] = False,
    *,
    flags: ReadFlags,
) -> None:
    """Store a corpus in the workspace, for review in the app."""
    _store(reading_of(source, flags), name, workspace, keeps_added=not drop_added)


def fetch(
    name: Annotated[
        Fetched,
        typer.Argument(
            metavar="NAME",
            help="laptop: the ME+HMM paper's reviews. oposum-tv, oposum-keyboards, oposum-bluetooth: product reviews, "
            "labelled by clause. mams: several topics a sentence, with sentiments. csabstruct: abstracts.",
        ),
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Download a public corpus from its publisher and store it in the workspace."""
    from topiclens.formats.corpora.fetch import compare_with_published, download_published
    from topiclens.formats.corpora.published import PUBLISHED

    print(PUBLISHED[name].credit)
    with progress_bar("Downloading") as progress:
        reading = download_published(name, progress)
    for warning in reading.warnings:
        warn(f"Warning: {warning}")
    _store(reading, name, workspace)
    if name == "laptop":
        print("\n".join(compare_with_published(reading.corpus)) or "The counts match the published ones.")
    else:
        print("Its text and labels have the expected hash.")


def _store(reading: "ParsedFile", name: str, workspace: Path | None, keeps_added: bool = True) -> None:
    from topiclens.project import Project, corpora, versions
    from topiclens.project.team.roles import OWNER
    from topiclens.store.workspace import Workspace

    opened, corpus = Workspace(workspace), reading.corpus
    if known := next((stored.id for stored in opened.corpora() if stored.name == name.strip()), None):
        project, answers = Project.open(opened, known, OWNER), {}
        if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            answers = _ask(project, versions.preview(project, corpus, keeps_added=keeps_added).unplaced)
        with progress_bar("Importing"):
            done = versions.import_version(project, corpus, answers, keeps_added, reading.original)
        _tell(done, answers, keeps_added)
    else:
        with progress_bar("Importing"):
            corpora.import_new(opened, OWNER, corpus, name, reading.original)
    print(f"{name}: {len(corpus.ids):,} documents, {len(corpus.texts):,} sentences, {len(corpus.topics):,} topics.")


def _ask(project: "Project", unplaced: "list[LeftBehind]") -> "dict[Key, int]":
    """The places that the user chooses at a terminal."""
    from topiclens.corpus.annotation import main_of

    answers: dict[Key, int] = {}
    names, taken = [*project.gold.corpus.topics, "no label"], set[int]()
    for one in unplaced:
        if not (places := [at for at in one.candidates if at not in taken]):
            continue
        decided = "blind answer" if one.is_blind_answer else names[main_of(one.decision.new)]
        print(f"Which sentence is this now? {one.text} ({decided})\n  It was: {one.where}")
        choices = {str(number): at for number, at in enumerate(places, start=1)}
        for number, at in choices.items():
            print(f"  {number}: {one.candidates[at]}")
        reply = None
        while reply not in (*choices, "0", "q"):
            reply = typer.prompt("Its number, 0 to leave it behind, or q to leave all the rest", "0").strip()
        if reply == "q":
            break
        if reply in choices:
            answers[one.decision.key] = choices[reply]
            taken.add(choices[reply])
    return answers


def _tell(done: "Preview", answers: "dict[Key, int]", keeps_added: bool) -> None:
    left = [one for one in done.unplaced if one.decision.key not in answers]
    notes = {
        "These sentences have decisions, but are not in this version. The decisions stay in the log.": [
            f"{one.document}: {one.text}" for one in left if not one.candidates
        ],
        "It is not certain which sentences these are now. Place their decisions under Data, Export and manage.": [
            f"{one.document}: {one.text}" for one in left if one.candidates
        ],
        "The file's new label contradicts a decision. A correction stands; a Keep gives way to the file.": [
            f"{one.document}: {one.text} ({'kept' if one.file_wins else 'corrected to'} {one.decided}; "
            f"the file has {one.in_file})"
            for one in done.contradictions
        ],
        "The file lacks these documents from Label new text. "
        + ("They stay; --drop-added drops them." if keeps_added else "They were dropped."): done.missing_added,
        "These reviewers had assigned items of which no sentence is left.": [
            f"{name}: {number:,}" for name, number in done.emptied.items()
        ],
    }
    for heading, lines in notes.items():
        if lines:
            warn("\n  ".join([heading, *lines]))
    if done.decided:
        print(f"This version has {done.followed:,} of the {done.decided:,} sentences with decisions.")


def export(
    name: NameArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help=f"What to write: {WRITTEN}; or original, for the file that was imported. [default: by the name]",
        ),
    ] = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Write only the changed sentences, as .csv or .xlsx.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a corpus of the workspace, with its corrected labels."""
    from topiclens.formats import output_format
    from topiclens.formats.writing import write_file
    from topiclens.project.export import ORIGINAL, changes_csv, changes_workbook, corrected_corpus

    if to and to.lower() == ORIGINAL:
        if changes:
            raise TopicLensError("Choose either --changes or --to original.")
        _write_original(_open(name, workspace), out)
        return
    if changes and (format := output_format(out, to, otherwise="csv")) not in ("csv", "xlsx"):
        raise TopicLensError("The changes are a table. Write them as .csv or .xlsx.")
    with progress_bar("Exporting"):
        project = _open(name, workspace)
        if changes:
            write_file(changes_csv(project) if format == "csv" else changes_workbook(project), out)
            return
        with phase():
            corpus = corrected_corpus(project)
    write(corpus, out, to)


def _write_original(project: "Project", out: Path) -> None:
    from topiclens.formats import FORMATS
    from topiclens.formats.rewriting import extension_of
    from topiclens.formats.writing import write_file
    from topiclens.project.export import corrected_table, original_of, table_notes

    original = original_of(project)
    own = extension_of(original), FORMATS[original.format].extension, ".txt"
    suffix = Path(out.name.lower().removesuffix(".gz")).suffix
    if suffix not in own and suffix in {format.extension for format in FORMATS.values()}:
        raise TopicLensError(f"The table is written as it came, as {own[0]}. End the name in that, or leave out --to.")
    with progress_bar("Checking the table"):
        notes = table_notes(project)
    for note in notes:
        warn(note)
    with progress_bar("Exporting"):
        write_file(corrected_table(project, original), out)


def report(
    name: NameArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Write the audit report of a corpus, as one HTML file. It runs the audit first, if need be."""
    from topiclens.files import whole_file
    from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
    from topiclens.report import render_report

    project = _open(name, workspace)
    with whole_file(out) as file:  # first, so that nobody waits for the audit to hear of a mistyped folder
        _await_encoder(project)
        _await_audit(in_use := PredictionsInUse(project, latest_trainings(project)[0]))
        with progress_bar("Writing the report"):
            file.write(render_report(project, training=in_use.training))


def _await_encoder(project: "Project") -> None:
    """So that a corpus which the app has never opened is audited as it would be there."""
    from topiclens.models.auto_encoder import encoder_for
    from topiclens.project.predictions import encoding
    from topiclens.project.predictions.in_use import follow_encoder

    corpora, asking = [project.gold.imported], "TOPICLENS_ENCODER=default"
    if encoding.is_automatic(project) and not encoder_for("auto", corpora, say=warn, bar=progress_bar, asking=asking):
        return
    with progress_bar("Encoding sentences") as progress:
        while (unfinished := encoding.unfinished_encoding(project)) and unfinished[1].state == "running":
            progress(unfinished[1].done)
            time.sleep(0.1)
    if encoding.switched_encoder(project):
        follow_encoder(project)


def _await_audit(in_use: "PredictionsInUse") -> None:
    job = in_use.audit.job
    _ = in_use.audit.suspicion(), in_use.audit.twins()  # reading a damaged file removes it, and the job makes it again
    if (status := job.status()).state in ("failed", "cancelled") and not status.needs_labels:
        job.restart()
    with progress_bar("Judging labels") as progress:
        while (status := job.ensure()).state == "running":
            progress(status.done)
            time.sleep(0.1)
    if status.state != "done":
        warn(f"Warning: the report names no likely errors. {status.message or 'The audit was cancelled.'}")


def _open(name: str, workspace: Path | None) -> "Project":
    from topiclens.project import Project
    from topiclens.project.team.roles import OWNER
    from topiclens.store.workspace import Workspace

    opened = Workspace(workspace, create=False)
    if warning := opened.database.warning():
        warn(f"Warning: {warning} It can still be read.")
    return Project.open(opened, opened.named(name).id, OWNER)
