"""What other systems, and the versions of our dependencies, ask of the code; as far as Linux can show it."""

import dataclasses
import os
import re
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from packaging.requirements import Requirement

from topiclens import TopicLensError, files
from topiclens.encoder.vector_cache import cache_of
from topiclens.jobs.job import Job
from topiclens.store.database import Database, uri_of

ROOT = Path(__file__).parents[1]
DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
REQUIRED = {one.name: one for one in map(Requirement, DECLARED)}

TAKES_ITS_INPUT = """
import os
from topiclens.jobs.worker import _taken_input
pipe = _taken_input()
assert (os.read(0, 1), os.read(pipe, 1)) == (b"", b"x")
"""


def test_a_worker_waits_for_the_app_on_another_file_than_its_standard_input():
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "engine")}
    subprocess.run([sys.executable, "-c", TAKES_ITS_INPUT], input=b"x", env=environment, check=True)


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (3, b"old")])
def test_a_file_that_a_reader_holds_is_replaced_once_it_lets_go(tmp_path, monkeypatch, refusals, content):
    (path := tmp_path / "status.json").write_bytes(b"old")
    faults, replace = [PermissionError(13, "Access is denied")] * refusals, Path.replace

    def as_on_windows(*paths):
        if faults:
            raise faults.pop()
        return replace(*paths)

    monkeypatch.setattr(files, "_WAITS_FOR_READERS", (0, 0))
    monkeypatch.setattr(Path, "replace", as_on_windows)
    try:
        with files.whole_file(path) as file:
            file.write(b"new")
    except TopicLensError as error:
        assert content == b"old" and "Access is denied" in str(error)
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [content]


def test_a_path_that_begins_with_two_separators_names_no_host(tmp_path):
    share = PureWindowsPath(r"\\server\share\100% #1?\workspace.sqlite")
    parts = urlsplit(uri_of(share))
    assert (parts.netloc, unquote(parts.path)) == ("", str(share))
    with closing(sqlite3.connect(uri_of(PurePosixPath(f"/{tmp_path}/100% #1?é")), uri=True)) as db:
        db.execute("CREATE TABLE one (x)")
    assert (tmp_path / "100% #1?é").exists()


def test_no_statement_needs_more_than_sqlite_3_34():
    newer = re.compile(r"\b(RETURNING|DROP COLUMN|MATERIALIZED|STRICT|(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM)\b|->>")
    sources = [path for path in (ROOT / "engine/topiclens/store").rglob("*") if path.suffix in (".py", ".sql")]
    assert sources and not [path.name for path in sources if newer.search(path.read_text("utf-8"))]


def test_a_kernel_runs_where_numba_can_keep_nothing(monkeypatch):
    from numba.core import caching

    from topiclens.models.numerics.kernels import kernel

    def read_only(_):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    assert kernel(lambda number: number + 1)(1) == 2


@pytest.mark.parametrize(
    ("system", "machine", "kernel", "python", "has_wheel"),
    [
        ("linux", "x86_64", "", "3.11", True),
        ("linux", "aarch64", "", "3.14", True),
        ("linux", "ppc64le", "", "3.12", False),
        ("linux", "x86_64", "", "3.15", False),
        ("win32", "AMD64", "", "3.13", True),
        ("win32", "x86", "", "3.13", False),
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0", "3.13", True),
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0", "3.14", False),
        ("darwin", "arm64", "Darwin Kernel Version 24.1.0", "3.14", True),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0", "3.14", False),
        ("darwin", "arm64", "Darwin Kernel Version 21.6.0", "3.12", False),
    ],
)
def test_onnxruntime_is_required_only_where_it_has_a_wheel(system, machine, kernel, python, has_wheel):
    there = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel, "python_version": python}
    assert REQUIRED["onnxruntime"].marker.evaluate(there) == has_wheel


def test_the_private_parts_of_streamlit_are_as_we_take_them():
    from streamlit.runtime.scriptrunner import ScriptRunContext
    from streamlit.web.server.starlette import starlette_routes as routes

    assert "is_history_navigation" in {field.name for field in dataclasses.fields(ScriptRunContext)}
    paths = routes.BASE_ROUTE_UPLOAD_FILE, routes.ROUTE_HEALTH, routes.ROUTE_HOST_CONFIG, routes.BASE_ROUTE_STATIC
    assert paths == ("_stcore/upload_file", "_stcore/health", "_stcore/host-config", "static")


def test_the_private_parts_of_openpyxl_are_as_we_take_them(tmp_path):
    import openpyxl
    from openpyxl.worksheet._reader import WorkSheetParser

    (book := openpyxl.Workbook()).active["B2"] = "text"
    book.save(tmp_path / "one.xlsx")
    with closing(openpyxl.load_workbook(tmp_path / "one.xlsx", read_only=True)) as book:
        sheet, formats = book.active, (book._date_formats, book._timedelta_formats)
        with sheet._get_source() as source:
            [(row, [cell])] = WorkSheetParser(source, sheet._shared_strings, True, book.epoch, *formats).parse()
    assert (sheet._worksheet_path, row, cell["column"], cell["value"]) == ("xl/worksheets/sheet1.xml", 2, 2, "text")


def test_the_folders_that_it_makes_are_private_and_others_stay_as_they_are(tmp_path):
    tmp_path.chmod(0o755)
    Database(tmp_path / "data" / "workspace")
    Database(tmp_path)
    Job(tmp_path / "cache" / "corpus" / "job", ("result",), {}).cancel()
    with cache_of(tmp_path / "topiclens" / "vectors", "one").turn():
        pass
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*") if path.is_dir()} == {0o700}
    assert tmp_path.stat().st_mode & 0o777 == 0o755
