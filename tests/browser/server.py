"""Starting the app and a browser, for tests and benchmarks."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

ENGINE = Path(__file__).parents[2] / "engine"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=60_000)


def find_chromium():
    """The headless shell is Chromium without its window, and takes half the processor time."""
    found = map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))
    return os.environ.get("TOPICLENS_CHROMIUM") or next(filter(None, found), None)


@contextmanager
def launch_chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Server:
    scheme = "http"
    pipes = ()

    def __init__(self, workspace, *arguments):
        self.workspace, self.arguments = Path(workspace), arguments
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"{self.scheme}://127.0.0.1:{self.port}"
        self._log = self.workspace.parent / f"server-{self.port}.log"

    def command(self):
        workspace = [] if "--demo" in self.arguments else ["--workspace", self.workspace]
        return [sys.executable, "-m", "topiclens", "app", *self.arguments, "--port", self.port, *workspace]

    def environment(self):
        return {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": str(ENGINE)}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        with suppress(psutil.NoSuchProcess):
            children = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
        return children

    def start(self):
        """Also restarts, on the same port."""
        command, environment = self.command(), self.environment()
        with self._log.open("a") as log:
            streams = {"stdout": log, "stderr": log, **dict.fromkeys(self.pipes, subprocess.PIPE)}
            self.process = subprocess.Popen(list(map(str, command)), env=environment, **streams)
        self_signed = urllib.request.HTTPSHandler(context=ssl._create_unverified_context())
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), self_signed)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with direct.open(f"{self.url}/_stcore/health", timeout=5):
                    return self
            except OSError:
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return self._log.read_text()


class SharedServer(Server):
    """One process that serves the workspace of one test after another."""

    pipes = ("stdin", "stdout")

    def __init__(self, folder):
        super().__init__(folder / "workspace")
        self.settings, self.process = {}, None

    def command(self):
        flags = ["--server.address=127.0.0.1", f"--server.port={self.port}"]
        return [
            sys.executable,
            "-P",
            Path(__file__).with_name("shared_app.py"),
            "run",
            ENGINE.parent / "app.py",
            *flags,
        ]

    def environment(self):
        return {**super().environment(), "OPENBLAS_NUM_THREADS": "1", **self.settings}

    def switch(self, settings):
        """Take up the settings that `topiclens app` would give a new server, and begin a new log."""
        self.settings, self.workspace = settings, Path(settings["TOPICLENS_WORKSPACE"])
        self._log.write_text("")
        if self.process is None or self.process.poll() is not None:
            return self.start()
        self.stop_workers()
        return self

    def stop_workers(self):
        if self.process.poll() is None:
            self.process.stdin.write(json.dumps(self.settings).encode() + b"\n")
            self.process.stdin.flush()
            self.process.stdout.readline()
