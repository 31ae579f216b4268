"""The one step that gives a file's fields their roles: the user's choice, else by name, else by content."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import compress, islice
from typing import Any, NoReturn

from topiclens.corpus.records import STATUSES
from topiclens.errors import TopicLensError
from topiclens.formats.options import CHOOSE_COLUMNS, ROLES, ColumnsError, Context, NoSuchColumnError
from topiclens.formats.records import listing, shown
from topiclens.formats.review import BY_STATUS, as_probability
from topiclens.formats.tables.columns import NAMES, NESTED, TOPIC, VOTE, Fields, as_cell, named, plain_name
from topiclens.formats.tables.guessing import WHOLE_NUMBER, Column, guess, guess_by_elimination, is_prose
from topiclens.formats.tools.answers import OFF, ON, holds_spans, is_choice, parsed

BOOKKEEPING = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")
"""What Label Studio adds to each row of its flat exports."""

CORRECTED = "corrected_label"
"""The column of gold labels that we add to a table with several rows for a sentence. Its role is `gold`."""

_LATER_ROLES = ("applies", "gold")
_SAMPLE = 2000
_TOOLS_KEYS = ("entities", "label", "labels", "annotations", "spans", "cats", "ents")
_RESPONSES = re.compile(r"responses\..+|.+\.responses")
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
        self.from_label_studio = "annotation_id" in fields and "annotator" in fields
        self.mapping: dict[str, str] = {}
        self.is_guess = False

    def roles(self) -> dict[str, str]:
        self._as_chosen()
        wants_label = "label" not in self.chosen and not any(role.startswith(TOPIC) for role in self.mapping)
        for role in NAMES:
            if role == "label" and wants_label:
                self._label_by_name()
            elif role not in self.chosen and role != "label":
                self._take(role, [name for name in named(role, self._free()) if self._suits(role, name)])
        nameless = not (self.keyed or self.mapping.keys() - self.chosen.keys() or "text" in self.chosen)
        if "text" not in self.mapping:
            self.mapping["text"], self.is_guess = self._text_by_content(), True
        if wants_label and "label" not in self.mapping:
            self._label_by_shape()
        self._verdicts()
        if not any(role.startswith(VOTE) for role in self.chosen):
            self._votes()
        self._by_content(nameless)
        self._report(wants_label)
        return self.mapping

    def _free(self) -> list[str]:
        taken = {*self.mapping.values(), *(BOOKKEEPING if self.from_label_studio else ())}
        return [name for name in self.names if name not in taken]

    def _take(self, role: str, names: list[str]) -> None:
        self.mapping |= {role: names[0]} if names else {}

    def _is_labelled(self) -> bool:
        return any(role in ("label", "predicted") or role.startswith((VOTE, TOPIC)) for role in self.mapping)

    def _as_chosen(self) -> None:
        for role, name in self.chosen.items():
            if name and not (
                role in (*NAMES, *_LATER_ROLES) or (role.startswith((VOTE, TOPIC)) and role.partition(":")[2].strip())
            ):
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
        if role in BY_STATUS:
            return self._is_ours(role, name)
        if NESTED in values or (self.keyed and plain == "id"):
            return False
        if role == "text":
            vague = plain in ("review", "comment", "abstract")
            return is_prose(values) if vague else plain == "text" or not mostly(_REFERENCE)
        if role == "position":
            return mostly(WHOLE_NUMBER) and (not self.keyed or "document" in self.mapping)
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

    def _text_by_content(self) -> str:
        free = {name: self.values[name] for name in self._free() if NESTED not in self.values[name]}
        prose = [name for name, values in free.items() if is_prose(values)]
        if not prose and self.keyed:
            prose = [name for name in free if len(self.names) == 1 or any(" " in value for value in free[name])]
            prose = prose or named("text", list(free))
        if len(prose) > 1:  # a long title reads like prose too, but it is repeated
            prose = [name for name in prose if len(set(free[name])) > len(free[name]) / 2]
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
            if len(questions) > 1:
                ask_for_label(questions, self.names, self.place)
            self._take("label", questions)
            return
        called = named("label", self._free())
        if self.keyed:  # The tools write each of their keys, whether it was used or not.
            keys = [key for key in _TOOLS_KEYS if key != "spans" or "spans" in self.chosen]
            called = [key for key in keys if self.values.get(key)] + [
                name for name in called if self.values[name] or name in ("label", "labels")
            ]
        self._take("label", called)

    def _questions(self) -> list[str]:
        """The fields that may hold annotators' answers, in an export of Argilla or Label Studio."""
        free = [name for name in self._free() if self.values[name] and name not in ("id", "annotator")]
        if not self.from_label_studio:
            responses = list(filter(_RESPONSES.fullmatch, free))
            return [name for name in responses if Column(name, []).hints[0] != "other"] or responses
        if self.keyed and "id" in self.names:  # JSON_MIN puts the answers after the task's data and id
            free = [name for name in free if self.names.index(name) > self.names.index("id")] or free
        unanswered = [at for at, id_ in enumerate(self.fields["annotation_id"]) if id_ in (None, "")]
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
        if not shaped and (ticked := self._one_hot()):
            rival = guess({"text": self._column(self.mapping["text"])}, self._columns(ticked), {"label"}).get("label")
            if rival and Column(rival, []).hints[0] != "label":
                ask_for_label([rival, ",".join(ticked)], self.names, self.place)
            self.mapping |= {"label": rival} if rival else _topics(ticked)
        self.is_guess |= self._is_labelled()

    def _one_hot(self) -> list[str]:
        flags = [
            name
            for name in self._free()
            if self.values[name] and not _ANNOTATOR.match(name) and self._is_flag(name, ON | OFF)
        ]
        prefixed = [name for name in flags if _VOTE_COLUMN.fullmatch(name)]
        flags = prefixed if len(prefixed) > 1 else flags
        rows = zip(*(self.fields[name][:_SAMPLE] for name in flags), strict=True)
        ticks = [count for row in rows if (count := sum(as_cell(cell).lower() in ON for cell in row))]
        # Annotators who answer yes or no mostly agree, and two unrelated flags are sometimes both on.
        is_one_hot = ticks.count(1) >= len(ticks) / 2 > ticks.count(len(flags)) and (len(flags) > 2 or max(ticks) == 1)
        return flags if is_one_hot else []

    def _is_flag(self, name: str, spellings: Iterable[str]) -> bool:
        return {value.lower() for value in self.values[name]}.issubset(spellings)

    def _verdicts(self) -> None:
        """Label Sleuth has a row for each text and category, and its "label" says whether the category applies."""
        pair = {"label": "category_name", "applies": "label"}
        if (
            all(self.values.get(name) for name in pair.values())
            and self._is_flag("label", ("true", "false"))
            and self.mapping.get("label") in pair.values()
            and self.chosen.get("label") != "label"
        ):
            self.mapping |= pair
            self.is_guess |= "label" not in self.chosen

    def _votes(self) -> None:
        free = [name for name in self._free() if NESTED not in self.values[name]]
        if "label" in self.mapping and not self._is_flag(self.mapping["label"], ON | OFF):
            free = [
                name
                for name in free
                if name.startswith(VOTE) or not (self.values[name] and self._is_flag(name, ON | OFF))
            ]
        self.mapping |= (votes := _vote_columns(free))
        if any(name.startswith(VOTE) for name in votes.values()) and "annotator" not in self.chosen:
            self.mapping.pop("annotator", None)  # our own export has the votes already
        if ("annotator" in self.mapping or "applies" in self.mapping) and CORRECTED in free:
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
            left = guess_by_elimination([column for column in free if column.name != found.get("position")])
            if "label" in left or not found:
                found.pop("document", None)
                found |= {role: name for role, name in left.items() if role in wanted}
        if found and ("label" in found or not self.keyed):
            self.mapping |= found
            self.is_guess = True

    def _report(self, wants_label: bool) -> None:
        mapping, free = self.mapping, [name for name in self._free() if self.values[name] and name != "id"]
        notes = []
        if self.is_guess:
            taken = [f"{shown(mapping[role])} as the {role}" for role in ROLES if role in mapping]
            if topics := [name for role, name in mapping.items() if role.startswith(TOPIC)]:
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
    """The roles of one-hot columns. What they all start with, such as "label_", is no part of a topic's name."""
    shared = re.match(r"(?:.*[_.:=])?", os.path.commonprefix([name[:-1] for name in names]))  # noqa: RUF071 (not paths)
    return {TOPIC + name[shared.end() if shared else 0 :].strip(): name for name in names}


def _vote_columns(names: list[str]) -> dict[str, str]:
    if own := {VOTE + name[len(VOTE) :].strip(): name for name in names if name.lower().startswith(VOTE) and name[5:]}:
        return own
    matches = [(name, match) for name in names if (match := _VOTE_COLUMN.fullmatch(name))]
    annotators = {next(filter(None, match.groups())): name for name, match in matches}
    found = {VOTE + who: name for who, name in annotators.items() if not _NOT_AN_ANNOTATOR.fullmatch(who)}
    return found if len(found) > 1 else {}
