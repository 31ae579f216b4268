"""What holds for a file of any format once it is read: the user's choices are kept to, and all is summed up."""

from topiclens.corpus import Corpus
from topiclens.corpus.metadata import metadata_key
from topiclens.corpus.records import NOT_GOLD
from topiclens.corpus.said import as_vote
from topiclens.errors import TopicLensError
from topiclens.formats.options import Context, NoSuchColumnError
from topiclens.formats.records import Draft, counted, listing, shown
from topiclens.formats.tables import flat, roles
from topiclens.formats.tables.columns import TOPIC, VOTE
from topiclens.formats.tables.label_cells import answers_in
from topiclens.formats.tools.answers import pairs_in


def empty_as_none(drafts: list[Draft], context: Context) -> None:
    """Give no topic to the sentences without a label, but for those whose `labels` are None: nobody saw them."""
    sentences = [sentence for draft in drafts for sentence in draft.sentences]
    if any(sentence.get("label") for sentence in sentences):
        context.spelling["empty_is_none"] = True
        for sentence in sentences:
            if not sentence.get("label") and sentence.get("status") not in NOT_GOLD:
                sentence.setdefault("labels", [])
    for sentence in sentences:
        if sentence.get("labels", ()) is None:
            del sentence["labels"]


def add_sources(drafts: list[Draft], title: str, context: Context) -> None:
    """Read the columns to compare with, which the readers have left as metadata."""
    placed = [(draft, sentence) for draft in drafts for sentence in draft.sentences]
    fields = flat.fields_of([draft.extras | sentence for draft, sentence in placed])
    fields = {name: cells for name, cells in fields.items() if name == metadata_key(name) and name[:1] != "\0"}
    names = {name.removesuffix(" (column)"): name for name in fields}
    for wanted in context.options.compare:
        name = roles.find(wanted, "compare", list(dict.fromkeys([*names, *context.columns])), title)
        if name in context.mapping.values() or name not in names:
            raise TopicLensError(f"{title}: {shown(name)} has no labels of its own to compare with.")
        values = answers_in(fields, names[name], lambda at: placed[at][0].place, context.apart())
        for (draft, sentence), value in zip(placed, values, strict=True):
            pairs = pairs_in(value, draft.place, context.apart() if isinstance(value, list | dict) else context)
            if pairs is not None or context.empty_is_none:
                if not isinstance(sources := sentence.get("sources", {}), dict):  # the file's own column makes way
                    sentence["sources (column)"], sources = sources, {}
                sentence["sources"] = sources | {name: as_vote(pairs or [])}


def refuse_unused_columns(corpus: Corpus, title: str, format: str, context: Context) -> None:
    used = {*context.mapping, *context.followed}
    for role, name in (context.options.columns or {}).items():
        if name and role not in used and not role.startswith(TOPIC):
            message = (
                f"{title}: {shown(name)} cannot be the {role} column, since {format} has no such column to choose."
            )
            raise NoSuchColumnError(message, context.columns, role)
    if (name := (context.options.columns or {}).get("sentiment")) and not corpus.topics:
        raise TopicLensError(
            f"{title} gives no topics for {shown(name)} to be the sentiment of. Choose the label column."
        )


def summary(corpus: Corpus, format: str, context: Context) -> str:
    def columns(*starts: str) -> list[str]:
        return [name for role, name in context.mapping.items() if role.partition(":")[0] + ":" in starts]

    found = {
        "the text": columns("text:"),
        "the topics": columns("label:", TOPIC),
        "their sentiment": columns("sentiment:"),
        "the documents": columns("document:"),
        "a row for each annotator" if len(corpus.texts) < context.rows_in else "the annotator": columns("annotator:"),
        "votes": columns(VOTE),
    }
    parts = [f"{what} in {listing(names, 3)}" for what, names in found.items() if names]
    parts += ["a row for each topic"] * context.spelling.get("repeated_rows", False)
    how = f", with {', '.join(parts[:-1])}{' and ' * (len(parts) > 1)}{parts[-1]}" if parts else ""
    given = counted(context.rows_in, "row") if context.rows_in else format
    return f"Read {given} as {counted(len(corpus.texts), 'sentence')} in {counted(len(corpus.ids), 'document')}{how}."
