"""The sentences of a cell of the confusion matrix, as `web/cell.js` takes them, for the page and for a click."""

from typing import Any

from pages.server.moves import take_move
from pages.server.visit import Visit
from topiclens.analysis.evaluation.confusion import cell_sentences
from topiclens.corpus import Corpus
from topiclens.models.settings import ALPHAS, DECODERS
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import corpus_in_sight
from topiclens.project.wording import label_name

PAGE_SIZE = 50


def place_of(corpus: Corpus, sentence: int) -> dict[str, str]:
    """The parameters of the Review page that lead to a sentence."""
    document = corpus.document_of[sentence]
    return {"document": corpus.ids[document], "sentence": str(sentence - corpus.starts[document] + 1)}


def cell_data(in_use: PredictionsInUse, cell: tuple[int, int], page: int) -> dict[str, Any]:
    """One page of them, or the last if there are fewer. It has no `rows` while this α is still being decoded."""
    project, corpus, asked = in_use.project, in_use.project.corpus, {"cell": cell, "step": in_use.step}
    if (predictions := in_use.predictions()) is None:
        return asked
    sentences = cell_sentences(corpus_in_sight(project).annotations, predictions.annotations_at, *cell)
    pages = max(1, -(-len(sentences) // PAGE_SIZE))
    page, rows = min(max(page, 1), pages), []
    shown = sentences[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    for at, predicted in zip(shown.tolist(), predictions.annotations_at(shown).listed(), strict=True):
        rows.append({"text": corpus.texts[at], "place": place_of(corpus, at)})
        if corpus.allows_several:
            gold, guess = (label_name(project.gold, one) for one in (corpus.annotations[at], predicted))
            rows[-1]["note"] = f"Gold: {gold}. Predicted: {guess}."
    return {**asked, "count": len(sentences), "page": page, "pages": pages, "rows": rows}


def answer_click(visit: Visit, message: dict[str, Any]) -> dict[str, Any]:
    take_move(message.get("move"))
    project = visit.open(message["corpus"], bool(message["showsImported"]))
    decoder, step = DECODERS[DECODERS.index(message["decoder"])], range(len(ALPHAS)).index(message["step"])
    training = PredictionsInUse.numbered(project, int(message["training"]), message["model"]).training
    row, column = map(int, message["cell"])
    in_use = PredictionsInUse(project, training, message["model"], decoder, step)
    return cell_data(in_use, (row, column), int(message["page"]))
