"""A team's export: a file for each member, in which the same tasks come again."""

import re
from collections.abc import Sequence

from topiclens.corpus import Record
from topiclens.corpus.said import as_vote, pairs_of
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, annotate, majority

_BY_DOCCANO = re.compile(r'\A"?id"?[,;\t].*[,;\t]"?Comments\b|\A\{.*"Comments": ?\[')


def are_members(tasks: Sequence[tuple[Source, str | None, object]]) -> bool:
    """Whether files are members' and not parts of one corpus, given the file, id and text of every task."""
    distinct = {(id_, text) for _, id_, text in tasks}
    copies = len({(source.name, id_, text) for source, id_, text in tasks})
    if copies == len(distinct):
        return False
    # An export of confirmed tasks lists only each member's own, so few need be shared.
    texts = {source.name: source.text for source, _, _ in tasks}
    return copies >= 1.5 * len(distinct) or all(map(_BY_DOCCANO.match, texts.values()))


def joined(drafts: list[Draft], context: Context) -> list[Draft]:
    """One document, with votes, for all the copies of it in members' tables."""
    if len({draft.source.name for draft in drafts}) < 2:
        return drafts
    keys = [(draft.id, tuple(sentence["text"] for sentence in draft.sentences)) for draft in drafts]
    if not are_members([(draft.source, *key) for draft, key in zip(drafts, keys, strict=True)]):
        return drafts
    copies: dict[object, dict[str, Draft]] = {}
    for number, (draft, key) in enumerate(zip(drafts, keys, strict=True)):
        is_apart = draft.id is None or draft.source.id in copies.get(key, ())
        copies.setdefault(number if is_apart else key, {})[draft.source.id] = draft
    if len(copies) == len(drafts) or any("votes" in sentence for draft in drafts for sentence in draft.sentences):
        return drafts
    context.warn("The files list the same documents, so each file is read as one annotator's votes.")
    return [_document(by_member, context) for by_member in copies.values()]


def _document(copies: dict[str, Draft], context: Context) -> Draft:
    first = next(iter(copies.values()))
    versions = zip(*(draft.sentences for draft in copies.values()), strict=True)
    sentences = [_sentence(dict(zip(copies, each, strict=True)), first.place, context) for each in versions]
    extras = {key: value for draft in reversed(copies.values()) for key, value in draft.extras.items()}
    return Draft(first.source, first.place, first.id, sentences, extras)


def _sentence(versions: dict[str, Record], place: str, context: Context) -> Record:
    """The version of a member who gave the gold label, with everyone's votes and comments."""
    said = {name: pairs_of(one) for name, one in versions.items() if one.get("status") != "predicted"}
    votes = {name: pairs for name, pairs in said.items() if pairs is not None}
    sentence = next(iter(versions.values()))
    if votes:
        gold = majority(votes, place, context) or []
        agreeing = (versions[name] for name, vote in votes.items() if not gold or gold[0][0] in dict(vote))
        sentence = next(agreeing) | {"votes": {name: as_vote(vote) for name, vote in votes.items()}}
        annotate(sentence, gold)
    comments = dict.fromkeys(version["comment"] for version in versions.values() if version.get("comment"))
    return sentence | ({"comment": "\n".join(comments)} if comments else {})
