"""CSAbstruct: one document a line, with its sentences and labels in parallel lists."""

from collections.abc import Iterator

from topiclens.corpus import Record
from topiclens.corpus.metadata import metadata_key
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import check_depth, objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, tidy_text
from topiclens.formats.tables.nested import give_roles
from topiclens.formats.tools.answers import set_label

_NAMES = {"confs": "conf", "labels": "labels", "label": "labels"}


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        drafts = []
        documents = list(objects(source, context))
        is_usual = any("labels" in one for _, one in documents) and "label" not in (context.options.columns or {})
        for place, document in documents:
            sentences = list(_sentences(document, is_usual, place, context))
            id_ = as_name(document.pop("id", document.pop("abstract_id", None)), "an id", place)
            drafts.append(Draft(source, place, id_, sentences, document))
        if not is_usual:
            give_roles(source, [(draft.place, draft.sentences) for draft in drafts], context)
        # The published files give every document the id 0.
        if len(drafts) > 1 and len({draft.id for draft in drafts}) == 1:
            for draft in drafts:
                draft.id = None
        yield from drafts


def _sentences(document: Record, is_usual: bool, place: str, context: Context) -> Iterator[Record]:
    """Unless the file `is_usual`, any list that is as long as the sentences may hold the labels."""
    texts = document.pop("sentences", None)
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise TopicLensError(f'{place}: "sentences" must be a list of texts.')
    others = [key for key, value in document.items() if isinstance(value, list) and len(value) == len(texts)]
    keys = dict.fromkeys(["labels", "confs", *([] if is_usual else others)])
    lists = {key: values for key in keys if (values := document.pop(key, None))}
    for key, values in lists.items():
        if not isinstance(values, list) or len(values) != len(texts):
            raise TopicLensError(f'{place}: "{key}" must be a list as long as "sentences", which has {len(texts)}.')
        check_depth(values, place)
    names = {key: _NAMES.get(key) or metadata_key(key) for key in lists}
    for at, text in enumerate(texts):
        if not text.strip():
            context.warn("a sentence with no text was left out.", place)
            continue
        sentence = {names[key]: values[at] for key, values in lists.items() if values[at] is not None}
        sentence["text"] = tidy_text(text)
        if is_usual:
            set_label(sentence, sentence.pop("labels", None), place, context)
        yield sentence
