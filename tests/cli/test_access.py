"""Tokens, and what `topiclens app` refuses to start."""

import hashlib
import os
import socket
import ssl
from unittest.mock import patch

import pytest

from tests.helpers import run_cli
from topiclens.certificates import Certificate, fingerprint, own_certificate
from topiclens.store import tokens
from topiclens.store.workspace import Workspace


@pytest.fixture(autouse=True)
def served():
    """Takes the place of the server, and keeps the launcher's variables out of other tests."""
    with patch("topiclens.cli.launch._serve") as serve, patch.dict(os.environ):
        yield serve


def test_a_token_is_printed_once_stored_hashed_replaced_and_revoked(tmp_path):
    def token(*arguments):
        return run_cli("token", *arguments, "--workspace", tmp_path)

    first = token("add", "Prüfer  A", "--lead").stdout.strip()
    database = Workspace(tmp_path).database
    assert tokens.holder_of(database, first).is_lead
    assert not any(first[3:].encode() in path.read_bytes() for path in tmp_path.iterdir())

    second = token("add", "Prüfer A")
    assert "no longer works" in second.stderr
    assert tokens.holder_of(database, first) is None
    assert token("list").stdout.startswith("Prüfer A  reviewer  20")
    assert "already has a token" in token("add", "prüfer a").stderr
    assert "needs a name" in token("add", " ").stderr
    assert "held by: 'Prüfer A'" in token("revoke", "Second").stderr

    assert token("revoke", "Prüfer A").code == 0
    assert tokens.holder_of(database, second.stdout.strip()) is None


@pytest.mark.parametrize("flags", [["--host", "0.0.0.0"], ["--host", "::"], ["--sign-in"]])
def test_serving_others_needs_a_token_first(tmp_path, served, flags):
    run = run_cli("app", *flags, "--workspace", tmp_path)
    assert run.code == 1
    assert f"topiclens token add NAME --lead --workspace {tmp_path}" in run.stderr
    served.assert_not_called()


def test_the_demo_takes_no_workspace_and_a_busy_port_is_named(tmp_path, served):
    assert "takes no --workspace" in run_cli("app", "--demo", "--workspace", tmp_path / "real").stderr
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        run = run_cli("app", "--port", port, "--workspace", tmp_path / "real")
    assert f"Cannot listen on 127.0.0.1, port {port}" in run.stderr
    assert not (tmp_path / "real").exists()
    served.assert_not_called()


def test_off_loopback_there_is_a_certificate_unless_plain_http_is_asked_for(tmp_path):
    def certificate(*flags):
        with patch.dict(os.environ), patch("topiclens.cli.launch._check_address"):
            run = run_cli("app", *flags, *([] if "--demo" in flags else ["--workspace", tmp_path]))
            return run.stderr or os.environ.get("STREAMLIT_SERVER_SSL_CERT_FILE")

    tokens.issue(Workspace(tmp_path).database, "lead")
    everywhere = "--host", "0.0.0.0"
    for flags in (["--sign-in"], [*everywhere, "--demo"], [*everywhere, "--plain-http"]):
        assert certificate(*flags) is None
    own = Certificate(tmp_path / "tls" / "cert.pem", tmp_path / "tls" / "key.pem")
    assert certificate(*everywhere) == str(own.cert)
    first = fingerprint(own.cert)
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(own.cert.read_text())).hexdigest()
    assert first.replace(":", "").lower() == digest
    assert own.key.stat().st_mode & 0o077 == 0
    certificate(*everywhere)
    assert fingerprint(own.cert) == first
    certificate("--host", "lab.example")
    assert fingerprint(own.cert) != first

    given = own_certificate(tmp_path / "other", "lab.example")
    assert certificate(*everywhere, "--cert", given.cert, "--key", given.key) == str(given.cert)
    assert "not a certificate and its key" in certificate("--cert", given.cert, "--key", own.key)
    assert "Cannot read" in certificate("--cert", tmp_path / "absent", "--key", own.key)
    assert "Give both" in certificate("--cert", given.cert)
    assert "takes no --cert" in certificate("--cert", given.cert, "--key", given.key, "--plain-http")
