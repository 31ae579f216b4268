import os
import time

import pytest
from filelock import FileLock

from tests.helpers import opened, tiny_reviews
from topiclens import TopicLensError
from topiclens.jobs import cache, limit
from topiclens.jobs.auditing import Audit
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import retrain
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


def test_pruning_keeps_only_the_last_two_trainings_of_the_corpora_in_use(tmp_path):
    workspace, folders = Workspace(tmp_path), []
    for name, documents, rounds in (("gone", 2, 1), ("kept", 3, 3)):
        ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(documents), name))
        for sentence in range(rounds):
            decide(opened(workspace, ledger.version.corpus), [Edit(sentence, "label", 2)])
            retrain(opened(workspace, ledger.version.corpus))
            folders.append(Audit(workspace, ledger, trainings(ledger)[0]).job.folder)
            folders[-1].mkdir(parents=True)
    workspace.delete(workspace.named("gone").id)
    cache.prune(workspace)
    assert [folder.exists() for folder in folders] == [False, False, True, True]


def test_the_least_recently_used_go_until_the_cache_fits_but_never_what_is_in_use(tmp_path, monkeypatch):
    names = ["a-1/t/running", "a-1/t/read", "shared/vectors/old", "a-1", "a-1/t/newer", "shared/vectors/newest"]
    files = [tmp_path / name / "data" for name in names]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(bytes(10**6))

    def left_within(megabytes):
        monkeypatch.setenv("TOPICLENS_CACHE_MB", megabytes)
        limit.trim(tmp_path)
        return [file.exists() for file in files]

    with FileLock(files[0].with_name("lock")):
        for hour, file in enumerate(files):
            os.utime(file.parent, (0, time.time() - 3600 * (10 - hour)))
        cache.load(os.path.getsize, files[1])
        assert left_within("6") == [True] * 6
        assert left_within("4") == [True, True, False, False, True, True]
        assert left_within("0") == [True, True, False, False, False, False]
    with pytest.raises(TopicLensError, match="whole number of megabytes"):
        left_within("2 GB")


def test_what_is_shared_outlives_pruning(tmp_path):
    workspace = Workspace(tmp_path)
    (shared := workspace.cache / "shared" / "some-encoder" / "part-1").mkdir(parents=True)
    cache.prune(workspace)
    assert shared.exists()
