"""`--encoder`, against a hub on loopback that serves the real default encoder."""

import csv
import hashlib
import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import topiclens
from tests.helpers import run_cli, tiny_reviews
from topiclens.cli.encoding import encode, load_encoder
from topiclens.encoder import download
from topiclens.encoder.sources import DEFAULT_REVISION, source_named


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path.rpartition("/")[2]) if "/resolve/" in self.path else None
        if self.server.fault == "is silent":
            self.rfile.read()  # until the client gives up
        if self.server.fault in ("hangs up", "is silent"):
            return None
        if self.server.fault == "is a mirror" and not content:
            return self.send_error(404)
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", DEFAULT_REVISION)
        self.send_header("Content-Length", str(len(content or b"")))
        self.send_header(
            *("ETag", hashlib.sha256(content).hexdigest()) if content else ("X-Error-Code", "EntryNotFound")
        )
        self.end_headers()
        return content

    def do_GET(self):
        if content := self.do_HEAD():
            self.wfile.write(content[:1000] if self.server.fault in ("cuts", "stalls") else content)
            if self.server.fault == "stalls":
                self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in source_named("default").files()}
        server.requests, server.fault = [], None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def _in_english(sentence):
    return {"text": f"It is that {sentence['text']}", "label": sentence["label"]}


@pytest.fixture
def audit(hub, tmp_path):
    english = (
        {**one, "sentences": [_in_english(said) for said in one["sentences"]]} for one in tiny_reviews().documents()
    )
    topiclens.write_corpus(topiclens.Corpus.from_documents(english), tmp_path / "tiny.jsonl")
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith(("HF_", "TOPICLENS_"))},
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "NO_PROXY": "127.0.0.1",
        "TOPICLENS_VECTORS": str(tmp_path / "vectors"),
        "PYTHONPATH": str(Path(topiclens.__file__).parents[1]),
    }

    def run(encoder=None):
        command = [sys.executable, "-m", "topiclens", "audit", "tiny.jsonl", "--out", "out.csv"]
        command += ["--encoder", encoder] if encoder else []
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def error_of(done):
    notice, error = done.stderr.splitlines()
    assert done.returncode == 1 and notice.startswith("Downloading")
    return error


def test_failed_downloads_leave_nothing_broken_and_a_whole_one_ends_the_use_of_the_network(hub, audit, tmp_path):
    hub.fault = "hangs up"
    assert "cannot be reached" in error_of(audit("default"))
    hub.fault = "cuts"
    assert "did not finish" in error_of(audit("default"))
    hub.fault = None
    (tmp_path / "vectors" / "failed-download.json").unlink()
    done = audit()
    assert done.returncode == 0 and "24 MB" in done.stderr and "Encoder: default" in done.stderr
    hub.requests.clear()
    (tmp_path / "vectors").rename(tmp_path / "elsewhere")
    done = audit("default")
    assert (done.returncode, hub.requests) == (0, []) and "Downloading" not in done.stderr
    assert len(list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))) == 36


def test_a_silent_hub_is_waited_for_once_and_none_never_asks_it(hub, audit):
    hub.fault = "is silent"
    assert (audit("none").stderr, hub.requests) == ("", [])
    first, second = audit(), audit()
    assert (first.returncode, second.returncode, len(hub.requests)) == (0, 0, 1)
    assert "Going on without the encoder" in first.stderr and "cannot be reached" in first.stderr
    assert second.stderr == "Encoder: none.\n"


def test_a_download_that_stalls_is_given_up_with_the_patience_of_an_optional_one(hub, tmp_path, monkeypatch):
    hub.fault, constants = "stalls", download.constants
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_DOWNLOAD_TIMEOUT", raising=False)
    usual = constants.HF_HUB_DOWNLOAD_TIMEOUT
    local = partial(download.hf_hub_download, endpoint=f"http://127.0.0.1:{hub.server_port}", cache_dir=tmp_path)
    monkeypatch.setattr(download, "hf_hub_download", local)
    monkeypatch.setattr(download, "_first_present", lambda *args: args[2][0])
    monkeypatch.setattr(download, "_PATIENCE_IF_OPTIONAL", 0.05)
    waits = []
    clock = SimpleNamespace(sleep=lambda _: waits.append(constants.HF_HUB_DOWNLOAD_TIMEOUT))
    monkeypatch.setattr("huggingface_hub.file_download.time", clock)
    with pytest.raises(topiclens.TopicLensError, match="did not finish"):
        download.download("some/encoder", "main", ["model_quantized.onnx"], "tokenizer.json", lambda _: None, True)
    assert 0.05 in waits and usual == constants.HF_HUB_DOWNLOAD_TIMEOUT


@pytest.mark.parametrize(
    "command",
    [
        "train CORPUS --out model",
        "predict CORPUS --train CORPUS --out out.jsonl",
        "predict CORPUS --only sentiment --out out.jsonl",
        "evaluate CORPUS --folds 2 --json",
        "check CORPUS --json",
        "insights CORPUS --out out.csv",
    ],
)
def test_each_command_takes_it_unasked_and_says_so(command, auto_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    english = ({"sentences": [_in_english(said) for said in one["sentences"]]} for one in tiny_reviews().documents())
    topiclens.write_corpus(topiclens.Corpus.from_documents(english), "tiny.jsonl")
    code, stdout, stderr = run_cli(*command.replace("CORPUS", "tiny.jsonl").split())
    assert (code, stderr.count("Encoder: default")) == (0, 1)
    assert "--json" not in command or json.loads(stdout)["encoder"] == "default"


def test_another_repository_is_asked_once(hub, audit):
    network = hub.files.pop("model_quantized.onnx")
    hub.fault = "is a mirror"
    assert "127.0.0.1 has no onnx/model_quantized.onnx or" in error_of(audit("some/encoder"))
    hub.files["model.onnx"] = network
    assert audit("some/encoder").returncode == 0
    hub.requests.clear()
    assert (audit("some/encoder").returncode, hub.requests) == (0, [])


def test_a_model_that_takes_no_encoder_is_refused():
    with pytest.raises(topiclens.TopicLensError, match="does not apply to me-hmm, svm"):
        load_encoder("default", ["me-hmm", "svm"])


@pytest.mark.parametrize(
    ("text", "warning"), [("หน้าจอสว่างมาก", "cannot read the script"), ("Der Ton ist gut", "does not look English")]
)
def test_other_languages_get_a_warning(text, warning, capsys):
    encode("default", [topiclens.Corpus.from_documents([{"sentences": [{"text": text}]}])])
    assert warning in capsys.readouterr().err
