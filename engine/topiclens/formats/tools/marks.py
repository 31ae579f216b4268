"""What doccano and Label Studio have no place for. It goes into a task's metadata, and comes back from there."""

from topiclens.corpus import Record
from topiclens.corpus.marks import BEFORE, CHOICES, SET_ASIDE
from topiclens.corpus.records import NOT_GOLD
from topiclens.corpus.said import as_keys, pairs_of

_HISTORY = ("votes", "comment")
_OF_A_REVIEW = ("status", "label", "labels", "sentiment", "spans", *BEFORE.values(), CHOICES)


def mark_of(sentence: Record, shows_predictions: bool) -> Record:
    """With the label that it goes with. Empty if there is nothing to say."""
    said, is_predicted = as_keys(pairs_of(sentence)), sentence.get("status") == "predicted"
    history = {key: sentence[key] for key in _HISTORY if sentence.get(key)}
    if is_predicted and shows_predictions and sentence["label"]:  # and one that is deleted there must stay deleted
        return history | ({"prediction": said} if len(said) > 1 else {})
    mark = {key: sentence[key] for key in ("status", CHOICES, *["spans"] * is_predicted) if sentence.get(key)}
    mark |= {key: value for key, value in said.items() if value is not None} | history
    mark |= {key: sentence[key] for key in BEFORE.values() if key in sentence}
    untouched = {"status": "unreviewed", "label": sentence["label"], "original_label": sentence["label"]}
    return {} if all(key in untouched and untouched[key] == value for key, value in mark.items()) else mark


def with_mark(sentence: Record, mark: Record) -> Record:
    """What our export said of a sentence's review. Other topics, given in the tool, end all but its history."""
    history, is_gold = {key: mark[key] for key in _HISTORY if key in mark}, mark.get("status") not in NOT_GOLD
    shown = mark.get("prediction") if sentence.get("status") == "predicted" else mark if is_gold else None
    if sentence["label"] and isinstance(shown, dict) and not shown.keys().isdisjoint(("labels", "sentiment")):
        sentence = _with_topics(sentence, shown)
    if SET_ASIDE in (mark.get("status"), sentence.get("status")):
        is_same = mark.get("status") == sentence.get("status")
    else:
        is_same = _topics(sentence) == (_topics(mark) if is_gold else [])
    return history | sentence | {key: mark[key] for key in _OF_A_REVIEW if key in mark and is_same}


def _topics(sentence: Record) -> list[str]:
    return [name for name, _ in pairs_of(sentence) or ()]


def _with_topics(sentence: Record, exported: Record) -> Record:
    """The topics of its spans, in the exported order and with the exported sentiments."""
    spans, known = sentence.get("spans") or [], {str(name): one for name, one in pairs_of(exported) or ()}
    found = dict.fromkeys([*_topics(sentence), *(topic for *_, topic in spans)])
    names = [name for name in known | found if name in found]
    own = {key: value for key, value in sentence.items() if key not in ("labels", "spans")}
    if len(names) > 1:  # one over the whole sentence stood for a topic, and marks no clause
        spans = [span for span in spans if span[1] - span[0] < len(sentence["text"])]
    return own | as_keys([(name, known.get(name)) for name in names]) | ({"spans": spans} if spans else {})
