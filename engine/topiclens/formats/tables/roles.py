"""The one step that gives a file's fields their roles: the user's choice, else by name, else by content."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress, islice
from typing import Any, NoReturn

from topiclens.corpus.records import STATUSES
from topiclens.errors import TopicLensError
from topiclens.formats.options import CHOOSE_COLUMNS, ROLES, ColumnsError, Context, NoSuchColumnError
from topiclens.formats.records import listing, shown
from topiclens.formats.review import BEYOND_MAIN, BY_STATUS, as_probability
from topiclens.formats.sentiments import ABSENT, are_sentiments, meaning_of
from topiclens.formats.tables.columns import (
    NAMES,
    NESTED,
    TOPIC,
    VOTE,
    Fields,
    as_cell,
    as_mark,
    is_our_export,
    named,
    of_kind,
    plain_name,
)
from topiclens.formats.tables.guessing import WHOLE_NUMBER, Column, guess, guess_by_elimination, is_prose
from topiclens.formats.tools.answers import OFF, ON, holds_sentiments, holds_spans, is_choice, parsed

_BOOKKEEPING = ("annotationid", "createdat", "updatedat", "leadtime", "agreement")
"""What Label Studio adds to each row of its flat exports."""

CORRECTED = "corrected_label"
"""The column of gold labels that we add to a table with several rows for a sentence. Its role is `gold`."""

_LATER_ROLES = ("applies", "gold", "labels")
_SAMPLE = 2000
_TOOLS_KEYS = ("entities", "label", "labels", "annotations", "spans", "cats", "ents")
_RESPONSES = re.compile(r"(?:responses\.|Answer\.|OUTPUT:).+|.+\.responses")
_NUMBERED = re.compile(r"(?:label|topic|tag|code|category|aspect|theme)[\W_]*\d", re.I)
_ENDING = re.compile(r"[\W_]+(?:label|topic|sentiment|polarity|on)\)?$", re.I)
_COUNTS = re.compile(r"useful|helpful|votes|likes|\bcount|_count", re.I)
_ROW_NUMBERS = ("index", "idx")
_PEOPLE = ("user", "userid", "username", "participant", "participantid", "reviewer")
"""They may have labelled a text, or written it."""
_VOTE_COLUMN = re.compile(
    r"(?:label|topic)[\W_]+(.+)|((?:annotator|rater|coder|label)[\W_]*\w+)|(.+?)[\W_]+label", re.I
)
_NOT_AN_ANNOTATOR = re.compile(
    r"id|name|text|score|confidence|quality|code|num\w*|original|old|new|pred\w*|model|sugg\w*|responses.*", re.I
)
_ANNOTATOR = re.compile(r"annotator|rater|coder|vote:", re.I)
_REFERENCE = re.compile(r"(?:§ ?|[^\W\d]{1,3}[-_]?)?-?\d[\d._-]*(?:\(?\w\))?")  # such as 12, 4.2(a) or S3


def assign(
    fields: Fields, place: str, context: Context, keyed: bool = False, skip: Iterable[str] = ()
) -> dict[str, str]:
    """The field for each role but those in `skip`. `keyed` is for JSON objects, each a text with an id of its own."""
    is_ours = named("original_label", fields) and named("status", fields)
    skip = {*skip, *(NAMES.keys() - ROLES if keyed and not is_ours else ())}
    chosen = {**(context.options.columns or {}), **dict.fromkeys(skip)}
    mapping = _Casting(fields, chosen, place, context, keyed).roles()
    context.followed.update("label" if role.startswith(TOPIC) else role for role in mapping)
    if not context.columns:
        context.columns, context.mapping = list(fields), mapping
    return mapping


def ask_for_label(candidates: list[str], names: list[str], place: str) -> NoReturn:
    raise ColumnsError(
        f"{place}: the labels could be in any of {listing(candidates)}. Choose one.", names, "label", candidates
    )


def find(wanted: str, role: str, names: list[str], place: str) -> str:
    """The one of `names` that a user means by `wanted`."""
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    if wanted not in names and len(alike) != 1:
        message = f"{place}: there is no column {listing([wanted])}. There are {listing(names, 30)}."
        raise NoSuchColumnError(message, names, role)
    return wanted if wanted in names else alike[0]


class _Casting:
    def __init__(
        self, fields: Fields, chosen: Mapping[str, str | None], place: str, context: Context, keyed: bool
    ) -> None:
        self.fields, self.chosen, self.place, self.context, self.keyed = fields, chosen, place, context, keyed
        self.names = list(fields)
        self.values = {
            name: list(islice(filter(None, map(as_cell, values)), _SAMPLE)) for name, values in fields.items()
        }
        self.spelt = {plain_name(name): name for name in fields}
        self.from_label_studio = "annotationid" in self.spelt and "annotator" in self.spelt
        self.mapping: dict[str, str] = {}
        self.is_guess = False

    def roles(self) -> dict[str, str]:
        self._as_chosen()
        wants_label = "label" not in self.chosen and not of_kind(TOPIC, self.mapping)
        for role in NAMES:
            if role == "label" and wants_label:
                self._label_by_name()
            elif role not in self.chosen and role not in ("label", "sentiment"):
                self._take(role, [name for name in named(role, self._free()) if self._suits(role, name)])
        nameless = not (self.keyed or self.mapping.keys() - self.chosen.keys() or "text" in self.chosen)
        if "text" not in self.mapping:
            self.mapping["text"], self.is_guess = self._text_by_content(), True
        if "annotator" not in self.mapping and "annotator" not in self.chosen:
            self._take("annotator", [name for name in self._free() if self._repeats_texts(name)])
        if wants_label and "label" not in self.mapping:
            self._label_by_shape()
        self._verdicts()
        if not any(role.startswith(VOTE) for role in self.chosen):
            self._votes()
        self._by_content(nameless)
        self._beside_the_label()
        self._report(wants_label)
        return self.mapping

    def _free(self) -> list[str]:
        taken = {*self.mapping.values(), *map(self.spelt.get, _BOOKKEEPING if self.from_label_studio else ())}
        compared = set(map(plain_name, self.context.options.compare))
        return [name for name in self.names if name not in taken and plain_name(name) not in compared]

    def _take(self, role: str, names: list[str]) -> None:
        self.mapping |= {role: names[0]} if names else {}

    def _is_labelled(self) -> bool:
        return any(role in ("label", "predicted") or role.startswith((VOTE, TOPIC)) for role in self.mapping)

    def _as_chosen(self) -> None:
        for role, name in self.chosen.items():
            is_of_one = role.startswith((VOTE, TOPIC)) and role.partition(":")[2].strip()
            if name and not (is_of_one or role in (*NAMES, *_LATER_ROLES)):
                raise TopicLensError(f"A column cannot be the {role!r}. The roles are {listing(NAMES)}.")
            if role == "label" and name and "," in name and name not in self.names:
                self.mapping |= _topics([find(one.strip(), role, self.names, self.place) for one in name.split(",")])
            elif name:
                self.mapping[role] = find(name, role, self.names, self.place)

    def _suits(self, role: str, name: str) -> bool:
        values, plain = self.values[name], plain_name(name)

        def mostly(pattern: re.Pattern[str]) -> bool:
            return sum(bool(pattern.fullmatch(value)) for value in values) > len(values) / 2

        if role == "spans" and self.keyed:
            return "label" in self.mapping
        if role in BEYOND_MAIN:
            main = role.rpartition("_")[0]
            is_beside = "status" in self.mapping and not self.mapping.keys().isdisjoint((main, f"{main}_label"))
            return (is_beside or main == "topiclens") and all(one.startswith(("[", "{", NESTED)) for one in values)
        if role in BY_STATUS:
            return self._is_ours(role, name)
        if NESTED in values or (self.keyed and plain == "id"):
            return False
        if role == "text":
            vague = plain in ("review", "comment", "abstract")
            return is_prose(values) if vague else plain == "text" or not mostly(_REFERENCE)
        if role == "document":
            return not (values and Column(name, values).is_flag)
        if role == "position":
            is_leftover = plain in _ROW_NUMBERS and len(set(values)) == len(values)  # from a larger table
            return mostly(WHOLE_NUMBER) and not is_leftover and (not self.keyed or "document" in self.mapping)
        if role == "status":
            statuses = {value.lower() for value in values}
            return statuses <= set(STATUSES) or "predicted" in statuses
        if role == "spans":
            is_own = all(value.startswith("[") and "{" not in value[:3] for value in values)
            return is_own and (
                "label" in self.mapping or "label" in self.chosen or "status" in self.mapping or not values
            )
        return True

    def _is_ours(self, role: str, name: str) -> bool:
        """A column of such a name may be another model's, and is then metadata like any other."""
        if role == "predicted":
            return NESTED not in self.values[name]
        if "status" not in self.mapping:
            return False
        if role != "probability":
            return True
        pairs = zip(self.fields[self.mapping["status"]], map(as_cell, self.fields[name]), strict=True)
        return "predicted" in self.mapping and (
            plain_name(name) != role
            or all(
                as_cell(status).lower() == "predicted" and as_probability(cell) is not None
                for status, cell in pairs
                if cell
            )
        )

    def _repeats_texts(self, name: str) -> bool:
        """Whether a column names people, and many texts come again under another of them."""
        if plain_name(name) not in _PEOPLE or NESTED in self.values[name]:
            return False
        texts = list(map(as_cell, self.fields[self.mapping["text"]]))
        return len({*zip(texts, map(as_cell, self.fields[name]), strict=True)}) >= 1.25 * len(set(texts))

    def _text_by_content(self) -> str:
        free = {name: self.values[name] for name in self._free() if NESTED not in self.values[name]}
        prose = [name for name, values in free.items() if is_prose(values)]
        if not prose and self.keyed:
            prose = [name for name in free if len(self.names) == 1 or any(" " in value for value in free[name])]
            prose = prose or named("text", list(free))
        prose = [name for name in prose if {"date", "time"}.isdisjoint(Column(name, []).words)] or prose
        most = max((len(set(free[name])) for name in prose), default=0)
        prose = [name for name in prose if len(set(free[name])) > most / 2]  # a long title is repeated
        documents = self.values.get(self.mapping.get("document", ""), []) if "document" not in self.chosen else []
        if is_prose(documents) and len(set(documents)) > 2 * most:  # what is called a document can be its text
            return self.mapping.pop("document")
        if len(prose) != 1:
            raise ColumnsError(
                f"{self.place}: cannot tell which column holds the text. The columns are {listing(self.names, 30)}. "
                "Choose the text column.",
                self.names,
                candidates=prose,
            )
        return prose[0]

    def _label_by_name(self) -> None:
        if "topiclens_label" in self._free():  # the gold labels, in a table that we gave back
            self.mapping["label"] = "topiclens_label"
            return
        if questions := self._questions():
            questions = [name for name in questions if not self._holds_sentiments(name)] or questions
            if len(questions) > 1 and all(self._is_flag(name, ON | OFF) for name in questions):
                self.mapping |= _topics(questions)
                return
            if len(questions) > 1:
                ask_for_label(questions, self.names, self.place)
            self._take("label", questions)
            return
        called = named("label", self._free())
        if any({"topic", "aspect", "category"} & set(Column(name, []).words) for name in self._free()):
            called = [name for name in called if not named("sentiment", [name])]
        if self.keyed:  # The tools write each of their keys, whether it was used or not.
            keys = [key for key in _TOOLS_KEYS if key != "spans" or "spans" in self.chosen]
            called = [key for key in keys if self.values.get(key)] + [
                name for name in called if self.values[name] or name in ("label", "labels")
            ]
        self._take("label", called)

    def _holds_sentiments(self, name: str) -> bool:
        return holds_sentiments(list(islice(filter(None, self.fields[name]), _SAMPLE)))

    def _beside_the_label(self) -> None:
        """The sentiment of the topics, and the list of them all beside the main one."""
        label, free = self.mapping.get("label", ""), self._free()
        if label == "label" and "labels" in free and "labels" not in self.chosen:
            rows = zip(map(as_cell, self.fields[label]), self.fields["labels"], strict=True)
            pairs = [(main, parsed(listed)) for main, listed in rows if listed]
            agree = sum(isinstance(listed, list) and main == as_cell(next(iter(listed), "")) for main, listed in pairs)
            self._take("labels", ["labels"] * (agree > len(pairs) / 2 or is_our_export(self.names)))
        has_topics = (self._is_labelled() or "label" in self.chosen) and not (label and self._holds_sentiments(label))
        if has_topics and "sentiment" not in self.chosen:
            second = [name for name in free if _RESPONSES.fullmatch(name) or self.from_label_studio]
            self._take("sentiment", list(filter(self._holds_sentiments, named("sentiment", free) + second)))
        if (name := self.mapping.get("sentiment")) and set(self.values[name]) == {"0", "1"}:
            raise TopicLensError(
                f"{self.place}: {shown(name)} holds only 0 and 1, so 0 could be negative or neutral. "
                "Write the words, or -1 for negative."
            )

    def _questions(self) -> list[str]:
        """The fields that may hold annotators' answers, in an export of Argilla or Label Studio."""
        free = [name for name in self._free() if self.values[name] and plain_name(name) not in ("id", "annotator")]
        if not self.from_label_studio:
            responses = list(filter(_RESPONSES.fullmatch, free))
            return [name for name in responses if Column(name, []).hints[0] != "other"] or responses
        # JSON_MIN has the answers between the task's id and its annotator, unless the keys were sorted since.
        order = list(self.spelt)
        if self.keyed and "id" in order and order.index("annotator") < order.index("annotationid"):
            between = order[order.index("id") : order.index("annotator")]
            free = [name for name in free if plain_name(name) in between] or free
        unanswered = [at for at, id_ in enumerate(self.fields[self.spelt["annotationid"]]) if id_ in (None, "")]
        free = [name for name in free if not any(self.fields[name][at] for at in unanswered)]
        if spans := [name for name in free if holds_spans(self.fields[name])]:
            return spans
        called = named("label", free)
        return [
            name for name in free if name in called or any(is_choice(parsed(one)) for one in self.fields[name])
        ] or [name for name in free if self.keyed and len(free) == 1 and not is_prose(self.values[name])]

    def _label_by_shape(self) -> None:
        """Spans under any name, a nested field that is called a label, or a column of 0 and 1 for each topic."""
        free = [name for name in self._free() if "other" not in Column(name, []).hints]
        shaped = [name for name in free if holds_spans(self.fields[name])]
        shaped = shaped or [name for name in free if "." in name and named("label", [name.rpartition(".")[2]])]
        if len(shaped) > 1:
            ask_for_label(shaped, self.names, self.place)
        self._take("label", shaped)
        if not shaped and (ticked := self._one_hot() or self._first_and_further()):
            others = [one for one in self._columns(ticked) if not self._holds_sentiments(one.name)]
            rival = guess({"text": self._column(self.mapping["text"])}, others, {"label"}).get("label")
            if rival and Column(rival, []).hints[0] != "label":
                ask_for_label([rival, ",".join(ticked)], self.names, self.place)
            self.mapping |= {"label": rival} if rival else _topics(ticked)
        self.is_guess |= self._is_labelled()

    def _one_hot(self) -> list[str]:
        """The columns of one topic each. They hold sentiments or marks, and mostly say that it does not apply."""
        free = [name for name in self._free() if self.values[name] and not _ANNOTATOR.match(name)]
        words = {name: self._usual_words(name) for name in free}
        polar = [name for name in free if are_sentiments(words[name] | {"pos"}) and not named("sentiment", [name])]
        if is_polar := len(polar) > 1 and are_sentiments(set().union(*map(words.__getitem__, polar))):
            flags = polar
        else:  # marks of one kind, since a True among ones and zeros says something else
            marks = [name for name in free if words[name] - ABSENT and words[name] - ABSENT <= ON | OFF]
            digits = [name for name in marks if all(word[0].isdigit() for word in words[name] - ABSENT)]
            flags = max(digits, [name for name in marks if name not in digits], key=len)
        prefixed = [name for name in flags if _VOTE_COLUMN.fullmatch(name)]
        flags = prefixed if len(prefixed) > 1 else flags
        rows = zip(*(self.fields[name][:_SAMPLE] for name in flags), strict=True)
        ticked = set().union(*map(words.__getitem__, flags)) - OFF - ABSENT
        counts = [sum(as_mark(as_cell(cell)) in ticked for cell in row) for row in rows]
        if len(flags) < 2 or not (ticks := list(filter(None, counts))):
            return []
        # Beside a whole review stand its stars, and counts of the readers who liked it.
        is_rated = any({"star", "rating"} & {*Column(name, []).words} for name in self.names)
        is_doubtful = len(prefixed) < 2 and not is_polar and (is_rated or len(ticks) < len(counts))
        if is_doubtful and (any(map(_COUNTS.search, flags)) or self._column(self.mapping["text"]).are_whole_texts):
            return []
        if is_polar and all(name.lower().startswith("label") for name in flags) and ticks.count(1) < len(ticks) / 2:
            return []  # annotators of sentiment
        # Annotators who answer yes or no mostly agree, and two unrelated flags are sometimes both on.
        is_sparse = ticks.count(1) >= len(ticks) / 2 or sum(ticks) <= len(ticks) * len(flags) / 2
        is_topics = is_sparse and ticks.count(len(flags)) < len(ticks) / 2
        return flags if is_topics and (len(flags) > 2 or max(ticks) == 1 or is_polar) else []

    def _usual_words(self, name: str) -> set[str]:
        """A column's values, but for one stray cell. That must not hide a topic, and is named when it is read."""
        words = list(map(as_mark, self.values[name]))
        strays = [word for word in words if word not in ON | OFF | ABSENT and not meaning_of(word)]
        return set(words) - set(strays if len(strays) == 1 and len(words) > 5 else ())

    def _first_and_further(self) -> list[str]:
        """Numbered columns that never agree and grow emptier hold a sentence's topics, and not votes."""
        names = [name for name in self._free() if _NUMBERED.fullmatch(name)]
        rows = [list(filter(None, map(as_cell, row))) for row in zip(*map(self.fields.__getitem__, names), strict=True)]
        is_list = all(len(set(row)) == len(row) for row in rows) and len({len(row) for row in rows} - {0}) > 1
        return names if is_list else []

    def _is_flag(self, name: str, spellings: Iterable[str]) -> bool:
        return {value.lower() for value in self.values[name]}.issubset(spellings)

    def _verdicts(self) -> None:
        """Label Sleuth has a row for each text and category, and its "label" says whether the category applies."""
        pair = {"label": self.spelt.get("categoryname", ""), "applies": self.spelt.get("label", "")}
        if (
            all(self.values.get(name) for name in pair.values())
            and self._is_flag(pair["applies"], ("true", "false"))
            and self.mapping.get("label") in pair.values()
            and self.chosen.get("label") != pair["applies"]
        ):
            self.mapping |= pair
            self.is_guess |= "label" not in self.chosen

    def _votes(self) -> None:
        free = [name for name in self._free() if NESTED not in self.values[name]]
        if "label" in self.mapping and not self._is_flag(self.mapping["label"], ON | OFF):
            flags = {name for name in free if self.values[name] and self._is_flag(name, ON | OFF)}
            free = [name for name in free if name.startswith(VOTE) or name not in flags]
        values = {name: self.values[name] for name in (*free, self.mapping.get("label")) if name}
        self.mapping |= (votes := _vote_columns(free, values))
        if any(name.startswith(VOTE) for name in votes.values()) and "annotator" not in self.chosen:
            self.mapping.pop("annotator", None)  # our own export has the votes already
        if not self.mapping.keys().isdisjoint(("annotator", "applies", "original_label")) and CORRECTED in free:
            self.mapping["gold"] = CORRECTED

    def _column(self, name: str) -> Column:
        cells = list(compress(self.fields[name], self.fields[self.mapping["text"]]))
        return Column(name, list(map(_first_name, cells)) if self.keyed else cells)

    def _columns(self, but: Iterable[str] = ()) -> list[Column]:
        return [self._column(name) for name in self._free() if self.values[name] and name not in but]

    def _by_content(self, nameless: bool) -> None:
        wanted = {"label", "document", "position"} - self.mapping.keys() - self.chosen.keys()
        if self._is_labelled():
            wanted.discard("label")
        bare_id = "document" not in self.chosen and plain_name(self.mapping.get("document", "")) == "id"
        if not (wanted or bare_id) or not self._free() or (self.keyed and "label" not in wanted):
            return
        known = {role: self._column(name) for role, name in self.mapping.items() if role in ROLES}
        if bare_id and len(known["document"].distinct) == len(known["text"].cells):
            wanted.add("document")  # it numbers the rows, and another column may gather them
        free = [column for column in self._columns() if column.values and NESTED not in column.distinct]
        found = guess(known, free, wanted)
        if nameless and "label" in wanted and "label" not in found:
            left = guess_by_elimination(
                known["text"], [column for column in free if column.name != found.get("position")]
            )
            if "label" in left or not found:
                found.pop("document", None)
                found |= {role: name for role, name in left.items() if role in wanted}
        if found and ("label" in found or not self.keyed):
            self.mapping |= found
            self.is_guess = True

    def _report(self, wants_label: bool) -> None:
        mapping, free = self.mapping, [name for name in self._free() if self.values[name] and plain_name(name) != "id"]
        notes = []
        if self.is_guess:
            taken = [f"{shown(mapping[role])} as the {role}" for role in ROLES if role in mapping]
            if topics := of_kind(TOPIC, mapping).values():
                taken.append(f"{listing(topics)} as a column for each topic")
            notes.append(f"the columns were guessed: {', '.join(taken)}")
        is_empty = "label" in mapping and not self.values[mapping["label"]] and "predicted" not in mapping
        if wants_label and free and (is_empty or not self._is_labelled()):
            notes.append(f"no column gives labels. They might be in {listing(free)}")
        elif wants_label and "label" in mapping:
            called = named("label", free)
            if self.from_label_studio and not self.keyed:  # its CSV does not tell the answers from the uploaded columns
                called = [name for name in free if not is_prose(self.values[name])]
            if rivals := [name for name in free if name in called or holds_spans(self.fields[name])]:
                notes.append(f"the labels were read from {shown(mapping['label'])}, and not from {listing(rivals)}")
        for note in notes:
            self.context.warn(f"{note}. {CHOOSE_COLUMNS}", self.place)


def _first_name(value: Any) -> str:
    is_names = isinstance(value, list) and 0 < len(value) < 4 and isinstance(value[0], str)
    return as_cell(value[0] if is_names else value)


def _topics(names: list[str]) -> dict[str, str]:
    """The roles of a column a topic. What they all start or end with, such as "label_", is no part of a name."""
    start = re.match(r"(?i:topic |label )|(?:.*[_.:=])?", os.path.commonprefix([name[:-1] for name in names]))  # noqa: RUF071
    end = _ENDING.search(os.path.commonprefix([name[:0:-1] for name in names])[::-1])  # noqa: RUF071 (not paths)
    cuts = start.end() if start else 0, -len(end[0]) if end else None
    return {TOPIC + (name[cuts[0] : cuts[1]].strip() or name): name for name in names}


def _vote_columns(names: list[str], values: dict[str, list[str]]) -> dict[str, str]:
    if own := {VOTE + name[len(VOTE) :].strip(): name for name in names if name.lower().startswith(VOTE) and name[5:]}:
        return own
    matches = [(name, match) for name in names if (match := _VOTE_COLUMN.fullmatch(name))]
    annotators = {next(filter(None, match.groups())): name for name, match in matches}
    found = {VOTE + who: name for who, name in annotators.items() if not _NOT_AN_ANNOTATOR.fullmatch(who)}
    # An annotator gives labels that another gives too. Where a label came from, or when, is something else.
    sets = {name: set(values[name]) for name in values if name in found.values() or name not in names}
    uses = Counter(value for given in sets.values() for value in given)
    apart = [name for name in sets if len(values[name]) > 2 and all(uses[value] == 1 for value in sets[name])]
    found = {role: name for role, name in found.items() if _ANNOTATOR.match(name) or name not in apart}
    return found if len(found) > 1 else {}
