"""The ways to start the app that do not go through an editable install."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.server import Server

ROOT = Path(__file__).parents[2]


class FromAWheel(Server):
    def environment(self):
        return {**super().environment(), "PYTHONPATH": str(self.workspace.parent / "site")}


class ByStreamlitRun(Server):
    def command(self):
        return [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port", self.port]

    def environment(self):
        return {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", "TOPICLENS_WORKSPACE": str(self.workspace)}


@pytest.mark.parametrize("kind", [FromAWheel, ByStreamlitRun])
def test_the_app_opens_the_sample_from_any_folder_on_loopback_only(kind, page, sample, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    with kind(tmp_path / "workspace") as server:
        page.goto(f"{server.url}/?corpus=1")
        expect(page.locator(".row p").first).to_have_text(sample.texts[0])
        expect(page.locator(".guideline p")).not_to_have_text("No guideline yet.")
        process = psutil.Process(server.process.pid)
        assert (str(tmp_path / "site") in " ".join(process.cmdline())) == (kind is FromAWheel)
        assert {one.laddr.ip for one in process.net_connections()} == {"127.0.0.1"}
