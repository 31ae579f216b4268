"""Clocks, a memory gauge, and how a figure is printed."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

import numpy as np
import psutil

TOPICLENS = [sys.executable, "-m", "topiclens"]


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def p95(times):
    return float(np.percentile(times, 95))


def megabytes(process_id):
    """The resident memory of a process and all its children."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(process_id)
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += one.memory_info().rss
    return total / 1e6


class PeakMemory(threading.Thread):
    def __init__(self, process):
        super().__init__(daemon=True)
        self.process, self.megabytes = process, 0
        self.start()

    def run(self):
        while self.process.poll() is None:
            self.megabytes = max(self.megabytes, megabytes(self.process.pid))
            time.sleep(0.2)


def command(*arguments):
    """The seconds and the peak megabytes of a command."""
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    peak, (_, errors) = PeakMemory(process), process.communicate()
    if process.returncode:
        raise RuntimeError(errors.decode())
    return time.perf_counter() - began, peak.megabytes


def say(work, figure, unit="s", peer=None):
    beside = f"  {figure / peer:.2f} of the stock pipeline's time" if peer else ""
    print(f"{work:<52}{figure:>9.{3 if figure < 10 else 1}f} {unit}{beside}", flush=True)


def wait_for_workers(server):
    """Until no worker has run for two seconds."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 2:
        if server.workers():
            quiet_since = time.monotonic()
        time.sleep(0.2)


def wait_for_rest(server):
    """Until no worker runs, and the server has loaded its kernels."""
    wait_for_workers(server)
    process = psutil.Process(server.process.pid)
    while process.cpu_percent(6) > 5:  # longer than it holds back for the first page
        pass
