"""How the log and its messages name things."""

from collections.abc import Sequence

from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.comparison import RELABELLING, difference
from topiclens.corpus.keys import KeyIndex
from topiclens.errors import TopicLensError
from topiclens.store.ledger import Gold
from topiclens.store.log import Decision


def counted(number: int, noun: str) -> str:
    """Such as "1 sentence" or "1,200 sentences"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def topic_name(gold: Gold, topic: int) -> str:
    if not UNLABELLED <= topic < len(gold.corpus.topics):
        raise TopicLensError(f"This corpus has no topic number {topic}.")
    return gold.corpus.topics[topic] if topic != UNLABELLED else "no label"


def label_name(gold: Gold, annotation: Annotation | None) -> str:
    """Such as "Display", "Display and Sound", "no topic" or "no label"."""
    topics = annotation.topics if annotation else (UNLABELLED,)
    return " and ".join(topic_name(gold, topic) for topic in topics) or "no topic"


def place_of(gold: Gold, sentence: int) -> str:
    document = gold.corpus.document_of[sentence]
    return f"sentence {sentence - gold.corpus.starts[document] + 1} of {gold.corpus.ids[document]}"


def describe(gold: Gold, keys: KeyIndex, decisions: Sequence[Decision], is_blind: bool = False) -> str:
    """Such as "Labelled 3 sentences of r1 as Display"."""
    first, documents = decisions[0], {keys.document_id(decision.key) for decision in decisions}
    what = f"{len(decisions):,} sentences" if len(decisions) > 1 else "a sentence"
    what += f" of {min(documents)}" if len(documents) == 1 else f" in {len(documents):,} documents"
    if first.action != "label":
        wording = {
            "unsure": "Marked {} unsure",
            "aside": "Set aside {}",
            "comment": "Commented on {}",
            "clear": "Reset {}",
        }
        if first.action == "comment" and first.cancels:
            return f"{'Edited' if first.comment else 'Deleted'} a comment on {what}"
        return wording[first.action].format(what)
    if not is_blind:  # there, either would give the hidden label away
        if first.new and first.new.spans:
            return f"Split {what}"
        if not any(difference(one.old, one.new) & RELABELLING for one in decisions):
            return f"Kept {what}"
    said = {one.new and one.new.with_spans(None) for one in decisions}
    names = {label_name(gold, gold.merges.annotation(one, "")) for one in said}
    return f"Labelled {what}" + (f" as {min(names)}" if len(names) == 1 else "")
