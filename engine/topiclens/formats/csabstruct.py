"""CSAbstruct: one document a line, with its sentences and labels in parallel lists."""

from collections.abc import Iterator

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.json_values import check_depth, objects
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, tidy_text
from topiclens.formats.sources import Source


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        drafts = []
        for place, document in objects(source, context):
            sentences = list(_sentences(document, place, context))
            id_ = as_name(document.pop("id", document.pop("abstract_id", None)), "an id", place)
            drafts.append(Draft(source, place, id_, sentences, document))
        # The published files give every document the id 0.
        if len(drafts) > 1 and len({draft.id for draft in drafts}) == 1:
            for draft in drafts:
                draft.id = None
        yield from drafts


def _sentences(document: Record, place: str, context: Context) -> Iterator[Record]:
    texts = document.pop("sentences", None)
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise TopicLensError(f'{place}: "sentences" must be a list of texts.')
    lists = {key: document.pop(key, None) or [None] * len(texts) for key in ("labels", "confs")}
    for key, values in lists.items():
        if not isinstance(values, list) or len(values) != len(texts):
            raise TopicLensError(f'{place}: "{key}" must be a list as long as "sentences", which has {len(texts)}.')
    check_depth(lists["confs"], place)
    for text, label, confidence in zip(texts, lists["labels"], lists["confs"], strict=True):
        if not text.strip():
            context.warn("a sentence with no text was left out.", place)
            continue
        sentence = {"text": tidy_text(text), "label": as_name(label, "a label", place)}
        yield sentence if confidence is None else {**sentence, "conf": confidence}
