"""What a page looks at: a corpus, its gold labels, and one model, decoder and α."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from pages.parts import address
from pages.parts.visit import Visit, identify
from topiclens.analysis.reading import SentenceReading
from topiclens.corpus import Corpus
from topiclens.jobs import cache
from topiclens.jobs.readings import readings_of
from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import ALPHAS, DECODERS, Decoder
from topiclens.store.editing import Editor
from topiclens.store.ledger import Gold, Ledger
from topiclens.store.trainings import Training, trainings
from topiclens.store.workspace import StoredCorpus, Workspace

ALPHA_NAMES = [f"{alpha:g}" for alpha in ALPHAS]


@dataclass(frozen=True)
class View:
    visit: Visit
    corpora: list[StoredCorpus]
    stored: StoredCorpus
    ledger: Ledger
    gold: Gold
    shows_imported: bool
    model: str
    decoder: Decoder
    step: int
    """α, as an index into `ALPHAS`."""
    _readings: dict[tuple[int, str], list[SentenceReading] | None] = field(default_factory=dict)

    @property
    def alpha(self) -> float:
        return ALPHAS[self.step]

    @property
    def corpus(self) -> Corpus:
        """Under the gold labels that the visitor has chosen to see: the current ones, or the imported."""
        return self.gold.imported if self.shows_imported else self.gold.corpus

    @property
    def editor(self) -> Editor:
        return Editor(self.ledger, self.visit.reviewer)

    @cached_property
    def training(self) -> Training:
        """The latest whose predictions are ready. It stays while the visitor stays on one page or tool, so that
        nobody's retraining moves a queue or a suggestion under the visitor's hands."""
        place = self.visit.scope, self.ledger.version.id, st.session_state.get("page"), st.query_params.get("tool")
        if st.session_state.get("training", [None])[0] != place:
            latest = trainings(self.ledger, newest=2)
            if (ready := next((one for one in latest if self.results_after(one).predictions()), None)) is None:
                return latest[0]
            st.session_state["training"] = place, ready
        held: Training = st.session_state["training"][1]
        return held

    @cached_property
    def newest_training(self) -> Training:
        """Its predictions may not be ready."""
        return trainings(self.ledger)[0]

    @cached_property
    def edits_since_training(self) -> int:
        return int(np.count_nonzero(self.gold.corpus.labels != self.training.labels))

    @cached_property
    def trained_corpus(self) -> Corpus:
        """Under the labels that the models learned from."""
        return self.corpus.with_labels(self.training.labels)

    def results_after(self, training: Training) -> Results:
        return Results(self.visit.workspace, self.ledger, training, self.model).under(self.corpus.topics)

    @cached_property
    def results(self) -> Results:
        return self.results_of(self.model)

    def results_of(self, model: str, **options: Any) -> Results:
        return Results(self.visit.workspace, self.ledger, self.training, model, **options).under(self.corpus.topics)

    def readings(self, document: int, model: str) -> list[SentenceReading] | None:
        key = document, model
        if self._readings.get(key) is None:
            self._readings[key] = readings_of(self.results_of(model), self.corpus, document, self.decoder)
        return self._readings[key]

    def tokenised(self) -> Corpus:
        """`corpus`, with its words from the cache."""
        return cache.tokenised(self.corpus, cache.corpus_folder(self.visit.workspace, self.ledger.version.content_hash))

    def searchable(self, text: str) -> Corpus:
        """`corpus`, ready for a search for `text`. An empty one needs no words, which are slow to load."""
        return self.tokenised() if text else self.corpus

    def place(self, sentence: int) -> dict[str, str]:
        """The parameters of the Review page that lead to a sentence."""
        document = self.corpus.document_of[sentence]
        return {"document": self.corpus.ids[document], "sentence": str(sentence - self.corpus.starts[document] + 1)}

    def link(self, sentence: int) -> str:
        settings = {"corpus": self.stored.id, "model": self.model, "decoder": self.decoder}
        return "/?" + urlencode({**settings, "alpha": ALPHA_NAMES[self.step], **self.place(sentence)})


def take_up_retraining() -> None:
    """Let go of the training that `View.training` holds."""
    st.session_state.pop("training", None)


def current_visit() -> Visit:
    return identify(st.context.cookies)


def corpora_of(workspace: Workspace) -> list[StoredCorpus]:
    """An empty workspace gets the sample."""
    if not (corpora := workspace.corpora()):
        workspace.import_sample()
    return corpora or workspace.corpora()


def opening_corpus(corpora: list[StoredCorpus]) -> StoredCorpus:
    """The one that the app was started on, else the newest."""
    return next((one for one in corpora if str(one.id) == os.environ.get("TOPICLENS_CORPUS")), corpora[-1])


def current_view() -> View:
    """Read the address."""
    visit = current_visit()
    corpora = corpora_of(visit.workspace)
    by_id = {str(stored.id): stored for stored in corpora}
    if st.query_params.get("corpus", next(iter(by_id))) not in by_id:
        st.toast("That link names a corpus that is not in this workspace.")
    stored = by_id[address.read("corpus", by_id, str(opening_corpus(corpora).id))]
    ledger = visit.workspace.ledger(stored.id)
    model = address.read("model", MODELS, DEFAULT_MODEL)
    decoder = DECODERS[DECODERS.index(address.read("decoder", DECODERS, DECODERS[0], from_links_only=True))]
    step = ALPHA_NAMES.index(address.read("alpha", ALPHA_NAMES, ALPHA_NAMES[0], from_links_only=True))
    shows_imported = st.session_state.get("shows-imported", False)
    return View(visit, corpora, stored, ledger, ledger.gold(), shows_imported, model, decoder, step)
