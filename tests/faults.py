"""Faults that the operating system itself raises, whoever runs the tests."""

import os
from contextlib import contextmanager

import pytest

_NOBODY = 65534


@contextmanager
def full_disk(most_bytes, process=0):
    """No file of that process, by default this one, can be written beyond `most_bytes`."""
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux to limit the size of files")
    before = resource.prlimit(process, resource.RLIMIT_FSIZE)
    resource.prlimit(process, resource.RLIMIT_FSIZE, (most_bytes, before[1]))
    try:
        yield
    finally:
        resource.prlimit(process, resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(*paths):
    """Root ignores permissions, so it acts as another user meanwhile."""
    if not hasattr(os, "geteuid"):
        pytest.skip("needs POSIX permissions")
    modes, user = {path: path.stat().st_mode for path in paths}, os.geteuid()
    for path in paths:
        path.chmod(0o555)
    os.seteuid(user or _NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path, mode in modes.items():
            path.chmod(mode)
