"""Every speed and memory figure of docs/benchmarks.md: `python -m tests.benchmarks --help`."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.corpus import write_corpus_folder
from tests.benchmarks.measure import (
    command,
    say,
)
from tests.benchmarks.parts.app import app, crowded, early, instant, sample
from tests.benchmarks.parts.engine import commands, decoders, encoder, topics
from tests.benchmarks.parts.figures import compare, slices
from tests.benchmarks.parts.log import decisions
from tests.benchmarks.parts.reader import long, sets
from tests.browser.server import find_chromium, launch_chromium

PARTS = {
    part.__name__: part
    for part in (
        decoders,
        sample,
        commands,
        app,
        instant,
        early,
        slices,
        compare,
        crowded,
        long,
        sets,
        decisions,
        topics,
        encoder,
    )
}


def main():
    parser = argparse.ArgumentParser(description="Clicks and keys are 95th percentiles of 20. Use an idle machine.")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}; by default all")
    parser.add_argument("--corpus", type=Path, help="a folder in the laptop layout; by default a made-up one")
    parser.add_argument("--times", type=int, default=1, help="the made-up corpus's size, in laptop corpora")
    stock = shlex.join([sys.executable, str(Path(__file__).with_name("stock.py"))])
    parser.add_argument("--peer", default=stock, help="the stock pipeline's command, given the folder; '' for none")
    options = parser.parse_args()
    os.environ["TOPICLENS_ENCODER"] = "none"  # the part `encoder` names its own
    parts = [PARTS[name] for name in options.parts or PARTS]
    with tempfile.TemporaryDirectory() as name, launch_chromium(find_chromium()) as browser:
        scratch, options.peer_seconds = Path(name), None
        if {commands, app, instant, early, decisions, slices, compare, crowded, encoder} & set(parts):
            options.corpus = options.corpus or write_corpus_folder(scratch / "corpus", options.times)
            if options.peer and {commands, app} & set(parts):
                options.peer_seconds = command(*shlex.split(options.peer), options.corpus)[0]
                say("The stock pipeline", options.peer_seconds)
        for part in parts:
            part(options, scratch, browser)


main()
