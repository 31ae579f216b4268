"""Eight reviewers write through two servers that share a workspace and keep being killed."""

import json
import os
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import pytest

from tests.helpers import tiny_reviews
from tests.pages.server.messages import label_edit
from topiclens.store import tokens
from topiclens.store.backup import back_up
from topiclens.store.workspace import Workspace

ROOT = Path(__file__).parents[3]
WRITERS, DECISIONS, KILLS = 8, 10_000, 20


@contextmanager
def two_servers(workspace):
    """Their port, and a function that kills one of them and starts another."""
    environment = {**os.environ, "TOPICLENS_WORKSPACE": str(workspace.folder), "TOPICLENS_MODE": "team"}
    environment["PYTHONPATH"] = os.pathsep.join(map(str, [ROOT / "engine", ROOT]))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-P", Path(__file__).with_name("edit_server.py"), str(listener.fileno())]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, pass_fds=[listener.fileno()], env=environment, **pipes) as parent:

            def replace(slot):
                print(slot, file=parent.stdin, flush=True)
                assert int(parent.stdout.readline())

            replace(0)
            replace(1)
            yield listener.getsockname()[1], replace


class Writer:
    """Does as the outbox does: sends what is unacknowledged, in order, and never sends the rest again."""

    def __init__(self, workspace, ledger, number):
        self.name, chance = f"reviewer {number}", random.Random(number)
        self.token, self.scope = tokens.issue(workspace.database, self.name), f"{workspace.database.uid}/{self.name}"
        self.edits, self.acknowledged, self.interruptions = [], 0, 0
        left = DECISIONS // WRITERS
        while left:
            sentences = chance.sample(range(len(ledger.source.texts)), min(chance.randint(1, 15), left))
            self.edits.append(label_edit(ledger, f"{number}-{len(self.edits)}", sentences, chance.randrange(3)))
            left -= len(sentences)

    def run(self, port, may_send, deadline):
        headers = {"Content-Type": "application/json", "Cookie": f"topiclens_token={self.token}"}
        while self.acknowledged < len(self.edits):
            assert time.monotonic() < deadline
            if not may_send(self.acknowledged / len(self.edits)):
                time.sleep(0.01)
                continue
            edits = self.edits[self.acknowledged :][:3]
            try:
                with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                    connection.request("POST", "/api/edits", json.dumps({"scope": self.scope, "edits": edits}), headers)
                    answer = json.load(connection.getresponse())
            except (OSError, HTTPException):
                self.interruptions += 1
                continue
            assert answer["fault"] is None
            assert [one["receipt"] for one in answer["results"] if "error" not in one] == [e["receipt"] for e in edits]
            self.acknowledged += len(edits)

    def sent(self):
        return [[(one["key"], one["topic"]) for one in edit["sentences"]] for edit in self.edits]

    def logged(self, history):
        own = [batch for batch in history if batch.reviewer == self.name]
        return [[(one.key, one.new.main) for one in batch.decisions] for batch in own]


def history_of(folder):
    ledger = Workspace(folder).ledger(1)
    ledger.gold()
    return ledger.history()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks its servers")
def test_no_acknowledged_decision_is_lost_or_doubled_and_a_backup_meanwhile_is_consistent(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(300), "tiny"))
    writers = [Writer(workspace, ledger, number) for number in range(WRITERS)]
    total, kills, deadline = sum(len(writer.edits) for writer in writers), [], time.monotonic() + 400

    def may_send(done):  # so that no writer finishes before the last kill
        return done < (len(kills) + 2) / (KILLS + 2)

    with two_servers(workspace) as (port, replace), ThreadPoolExecutor(WRITERS) as pool:
        running = [pool.submit(writer.run, port, may_send, deadline) for writer in writers]
        while len(kills) < KILLS and not any(future.done() for future in running):
            if sum(writer.acknowledged for writer in writers) >= total * (len(kills) + 1) / (KILLS + 2):
                replace(len(kills) % 2)
                kills.append([writer.acknowledged for writer in writers])
                if len(kills) == KILLS // 2:
                    back_up(workspace.database, tmp_path / "backup")
            time.sleep(0.013)
        for future in running:
            future.result()

    assert len(kills) == KILLS
    assert sum(writer.interruptions for writer in writers) >= KILLS // 2  # the kills met requests in flight
    history, backed_up = history_of(workspace.folder), history_of(tmp_path / "backup")
    assert sum(len(batch.decisions) for batch in history) == DECISIONS
    for writer, before_the_backup in zip(writers, kills[KILLS // 2 - 1], strict=True):
        assert writer.logged(history) == writer.sent()
        kept = writer.logged(backed_up)
        assert len(kept) >= before_the_backup
        assert kept == writer.sent()[: len(kept)]
    assert [batch.id for batch in backed_up] == [batch.id for batch in history[: len(backed_up)]]
    with workspace.database.reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
