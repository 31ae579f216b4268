"""How the log and its messages name things."""

from collections.abc import Sequence

from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.comparison import RELABELLING, difference
from topiclens.corpus.keys import KeyIndex
from topiclens.corpus.said import named
from topiclens.errors import TopicLensError
from topiclens.store.gold import Gold
from topiclens.store.log import Decision


def counted(number: int, noun: str) -> str:
    """Such as "1 sentence" or "1,200 sentences"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def topic_name(gold: Gold, topic: int) -> str:
    if not UNLABELLED <= topic < len(gold.corpus.topics):
        raise TopicLensError(f"This corpus has no topic number {topic}.")
    return gold.corpus.topics[topic] if topic != UNLABELLED else "no label"


def label_name(gold: Gold, annotation: Annotation | None) -> str:
    """Such as "Display", "Display (positive) and Sound", "no topic" or "no label"."""
    return spelt(gold.corpus.topics, annotation)


def spelt(topics: Sequence[str], annotation: Annotation | None) -> str:
    """`label_name`, with these names of the topics."""
    if annotation is None:
        return "no label"
    names = (f"{name} ({sentiment})" if sentiment else name for name, sentiment in named(annotation, topics))
    return " and ".join(names) or "no topic"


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
        if first.new and first.new.spans and len(decisions) == 1:
            return f"Split {what}"
        if not any(difference(one.old, one.new) & RELABELLING for one in decisions):
            return f"Kept {what}"
    said = {one.new and one.new.with_spans(None) for one in decisions}
    names = {label_name(gold, gold.merges.annotation(one, "")) for one in said}
    return f"Labelled {what}" + (f" as {min(names)}" if len(names) == 1 else "")


def describe_amendment(gold: Gold, add: Sequence[int], remove: Sequence[int], sentences: int) -> str:
    """Such as "Added Display to 3 sentences"."""
    if not add and len(remove) > 1:
        return f"Removed all topics from {counted(sentences, 'sentence')}"
    added, removed = (label_name(gold, Annotation(tuple(part))) for part in (add, remove))
    did = f"Replaced {removed} with {added} in" if remove else f"Added {added} to"
    return f"{did if add else f'Removed {removed} from'} {counted(sentences, 'sentence')}"
