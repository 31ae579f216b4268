"""`topiclens app`: the only part of the engine that knows of Streamlit."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from topiclens.addresses import is_loopback, lacks_tls
from topiclens.cli.common import CORPUS_HELP, WorkspaceOption, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, load_encoder
from topiclens.cli.reading import ReadFlags, reading_of, with_read_flags
from topiclens.cli.token import token_command, warn_of_unconfirmed
from topiclens.errors import TopicLensError
from topiclens.files import app_folder, most_cache_bytes


@with_read_flags
def app(
    source: Annotated[
        str | None, typer.Argument(metavar="[CORPUS]", help=f"{CORPUS_HELP} Imported once, and resumed after that.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="[default: 8501, or the next free one]")] = None,
    workspace: WorkspaceOption = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Off loopback, reviewers sign in over HTTPS.")
    ] = "127.0.0.1",
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TLS certificate, as PEM. [default: one is generated]")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The private key of --cert, as PEM.")] = None,
    plain_http: Annotated[
        bool, typer.Option("--plain-http", help="Serve without TLS off loopback, as behind a proxy that adds it.")
    ] = False,
    sign_in: Annotated[
        bool, typer.Option("--sign-in", help="Ask for a token on loopback too, as behind a reverse proxy.")
    ] = False,
    demo: Annotated[
        bool,
        typer.Option("--demo", help="Give each visitor a scratch copy of CORPUS or the sample, with no token."),
    ] = False,
    encoder: EncoderOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Open the app; on the sample when the workspace is empty.

    `topiclens` alone does the same. On loopback everyone is a lead, under their login name or the one in the settings.

    A browser remembers its token for 30 days. The generated certificate is in the workspace's tls folder, and is made
    anew after about two years or for a new --host. On Windows, `streamlit run` cannot use it. The key of your own
    certificate must have no password. A request whose Origin differs from its Host is refused.
    """
    most_cache_bytes()  # so that a mistyped limit is refused here, and not in the browser
    host = host.strip("[]")
    _choose_transport(cert, key, plain_http)
    if demo:
        if workspace or sign_in:
            raise TopicLensError("--demo gives anyone a scratch copy, so it takes no --workspace or --sign-in.")
        os.environ["TOPICLENS_MODE"] = "demo"
    else:
        if sign_in or not is_loopback(host):
            os.environ["TOPICLENS_MODE"] = "team"
        if os.environ.get("TOPICLENS_MODE") == "team":
            _require_a_token(workspace)
    _check_address(host, port)
    os.environ["TOPICLENS_ENCODER"] = (setting := load_encoder(encoder)) or "none"
    if demo:
        os.environ["TOPICLENS_DEMO"] = "" if source is None or source == "sample" else _stage(source, flags)
    elif os.environ.get("TOPICLENS_MODE") != "demo":
        _open_workspace(workspace, source, None if encoder in (None, "auto") else setting, flags)
        if lacks_tls(host, os.environ.get("STREAMLIT_SERVER_SSL_CERT_FILE")):
            from topiclens.certificates import own_certificate

            os.environ.update(own_certificate(Path(os.environ["TOPICLENS_WORKSPACE"]), host).settings())
    settings = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    # Streamlit offers its developers' tools to whoever is at a server that is not headless.
    _serve([*settings, "--server.headless=true"] if os.environ.get("TOPICLENS_MODE") else settings)


def _choose_transport(cert: Path | None, key: Path | None, plain_http: bool) -> None:
    """With none of these, the address decides."""
    if plain_http:
        if cert or key:
            raise TopicLensError("--plain-http serves without TLS, so it takes no --cert or --key.")
        os.environ["TOPICLENS_PLAIN_HTTP"] = "1"
    elif cert and key:
        from topiclens.certificates import Certificate

        given = Certificate(cert.expanduser(), key.expanduser())
        given.check()
        os.environ.update(given.settings())
    elif cert or key:
        raise TopicLensError("Give both --cert and --key, or neither.")


def _require_a_token(folder: Path | None) -> None:
    from topiclens.store.tokens import holders
    from topiclens.store.workspace import Workspace

    if not (known := holders(Workspace(folder).database)):
        raise TopicLensError(
            "Reviewers must sign in to this server, and nobody has a token yet. Make the first with:\n\n"
            f"    {token_command('add NAME --lead', folder)}"
        )
    warn_of_unconfirmed(known, folder)


def _check_address(host: str, port: int | None) -> None:
    """Streamlit would answer a mistyped address with a traceback."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port or 0))
    except (OSError, TypeError) as error:
        place = f"{host}, port {port}" if port else host
        raise TopicLensError(f"Cannot listen on {place}: {getattr(error, 'strerror', error)}.") from error


def _open_workspace(given: Path | None, source: str | None, encoder: str | None, flags: ReadFlags) -> None:
    from topiclens.store.database import Database, workspace_folder

    folder = workspace_folder(given)
    Database(folder)  # so that a workspace which cannot be used is refused here, and not in the browser
    os.environ["TOPICLENS_WORKSPACE"] = str(folder)
    corpus_id = None if source is None else _import_once(folder, source, flags)
    if corpus_id is not None:
        os.environ["TOPICLENS_CORPUS"] = str(corpus_id)
    if encoder:
        _switch_on(folder, corpus_id, encoder)


def _switch_on(folder: Path, corpus_id: int | None, encoder: str) -> None:
    """For the corpus that the app opens on."""
    from topiclens.project import Project
    from topiclens.project.corpora import corpora_of
    from topiclens.project.predictions import encoding
    from topiclens.project.team.roles import OWNER
    from topiclens.store.workspace import Workspace

    workspace = Workspace(folder)
    encoding.choose(Project.open(workspace, corpus_id or corpora_of(workspace)[-1].id, OWNER), encoder)


def _import_once(folder: Path, source: str, flags: ReadFlags) -> int:
    from topiclens.project.corpora import import_once
    from topiclens.project.team.roles import OWNER
    from topiclens.store.workspace import Workspace

    if source == "sample":
        return Workspace(folder).import_sample()
    reading = reading_of(source, flags)
    with progress_bar("Importing"):
        return import_once(Workspace(folder), OWNER, reading.corpus, _name_of(source), reading.original)


def _stage(source: str, flags: ReadFlags) -> str:
    from topiclens.project.scratch import stage

    corpus = reading_of(source, flags).corpus
    warn(f"Everyone who can reach this demo can read and download all of {source}, with no token.")
    with progress_bar("Importing"):
        return stage(corpus, _name_of(source))


def _name_of(source: str) -> str:
    return Path(source).resolve().name.split(".")[0]


def _serve(flags: list[str]) -> None:
    """Become the server. A fresh process keeps none of the memory that the import took."""
    # For the workers too. No matrix here is large, and BLAS's idle threads spin on the cores that clicks need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_folder() / "app.py"), *flags]
    if sys.platform == "win32":  # where exec would return to the prompt with the server still running
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)
