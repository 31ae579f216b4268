"""A writer that is ended leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

WRITER = """
import pathlib, sys, time
from topiclens import files
def pause():
    print(flush=True)
    time.sleep(60)
if sys.argv[2] == "folder":
    with files.whole_folder(pathlib.Path(sys.argv[1], "new")) as folder:
        folder.mkdir()
        (folder / "text").write_text("Private")
        pause()
if sys.argv[2] == "named file":
    files._unnamed_file = lambda _: None
with files.whole_file(pathlib.Path(sys.argv[1], "old")) as file:
    file.write(b"Private" * 10_000)
    pause()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and unnamed files")
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *((kind, name) for kind in ("file", "folder") for name in ("SIGTERM", "SIGKILL")),
        ("named file", "SIGTERM"),
    ],
)
def test_an_ended_writer_leaves_the_folder_as_it_was(tmp_path, kind, name):
    (tmp_path / "old").write_text("Earlier")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", WRITER, tmp_path, kind]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as writer:
        assert writer.stdout.readline()
        writer.send_signal(getattr(signal, name))
    assert writer.returncode == -getattr(signal, name)
    deadline = time.monotonic() + (30 if (kind, name) == ("folder", "SIGKILL") else 0)
    while len(list(tmp_path.iterdir())) > 1 and time.monotonic() < deadline:
        time.sleep(0.02)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old", "Earlier")]
