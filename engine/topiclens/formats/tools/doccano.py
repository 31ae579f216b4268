"""doccano's JSON Lines, for spans and for classification. The second covers any flat objects with a text."""

from collections.abc import Iterator

from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft
from topiclens.formats.tables import flat
from topiclens.formats.tools import members, tasks


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    found = [task for file in flat.files(sources, context) for task in flat.read_objects(file, "utf-16", context)]
    for task in found:
        for unused in ("Comments", "relations"):
            if not task.meta.get(unused):
                task.meta.pop(unused, None)
    # An export has a file for each member, and each lists the same tasks. Other files are parts of one corpus.
    if members.are_members([(task.source, task.id, task.text) for task in found]):
        for task in found:
            task.sign(task.source.id)
    if any(name for task in found for name in (*task.spans, *task.choices)):
        for task in found:
            task.sign("unnamed")
    return tasks.drafts(tasks.merged(found, context), context)
