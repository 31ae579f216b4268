"""The audit's answer in words: how good the labels are, how sure that is, and what to do next.

Only the blind sample gives an error rate. No pass mark is set: what is good enough depends on what the labels are for.
"""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import CONFIDENCE
from topiclens.analysis.quality.error_rate import Estimate
from topiclens.project.project import Project
from topiclens.project.quality.overview import Overview, Step
from topiclens.project.quality.sampling import ENOUGH_ANSWERS, ErrorRates, answers_awaited, error_rates
from topiclens.project.wording import counted

_WRONG_IN_THE_EXAMPLE = 5
_LEAST_SHOWN = 0.001


class Verdict(NamedTuple):
    sentence: str
    sureness: str
    """What can be decided on it, or what it would take."""


class NextStep(NamedTuple):
    title: str
    outlook: str
    """What more reviews would find."""


def verdict(project: Project, found: Overview | None) -> Verdict:
    """Of the slice that `found` is of. Without the audit, it is of the whole corpus."""
    labels = int(np.count_nonzero(project.gold.corpus.annotations.is_labelled))
    if rates := (found.rates if found else error_rates(project)):
        measured = _measured(rates.current, min(ENOUGH_ANSWERS, labels))
        return measured._replace(sureness=_in_detail(rates) + measured.sureness)
    if not labels:
        return Verdict("No sentence has a label, so there is nothing to judge yet.", "")
    if waiting := why_waiting(project):
        return Verdict(waiting, "The earlier answers are kept. Alone, they would speak only for the older sentences.")
    needed = min(ENOUGH_ANSWERS, labels)
    way = f"it takes a blind sample of {counted(needed, 'sentence')} to measure it"
    if found and (total := found.findings.total):
        share = f"{total.share:.1%}" if total.suspects else "none"
        doubt = f"doubted {share} of the labels when last trained" if found.edits else f"doubts {share} of the labels"
        way = f"a model {doubt}, but {way}"
    sureness = "In a blind sample, someone labels random sentences without seeing their labels."
    if needed < labels:
        example = Estimate.of(min(_WRONG_IN_THE_EXAMPLE, needed), needed)
        sureness += (
            f" If {example.wrong} of {needed} were wrong, for example, the rate would be {_between(example)},"
            f" with {CONFIDENCE:.0%} confidence."
        )
    return Verdict(f"The error rate is not known yet: {way}.", sureness)


def why_waiting(project: Project) -> str | None:
    """If the blind sample has answers, and yet gives no estimate."""
    if not (awaited := answers_awaited(project)):
        return None
    more = counted(awaited, "more sentence")
    return f"The error rate of this version is not known yet: label {more} at the start of the blind sample."


def next_step(found: Overview) -> NextStep:
    match found.next_step:
        case Step.HABIT:
            habit, names = next(one for one in found.findings.habits if one.is_open), found.findings.corpus.topics
            title = f"Mend the habit: {names[habit.topic]} for {names[habit.suggested]}"
        case Step.SUSPECTS:
            title = "Review the likely errors"
        case Step.SAMPLE:
            title = f"Label the first {ENOUGH_ANSWERS} sentences of the blind sample"
        case Step.RETRAIN:
            title = "Retrain, to audit the corrected labels"
        case Step.DELIVER:
            title = "Export the corpus and the report"
    return NextStep(title, _outlook(found))


def _outlook(found: Overview) -> str:
    ahead = found.outlook
    if not ahead.reviews:
        return "Every likely error has been reviewed." if found.findings.suspects.size else "No label looks wrong."
    if ahead.reviews == 1:
        return "One likely error is left to review."
    basis = "That is only the model's guess."
    if ahead.tried:
        basis = f"Since the last training, {counted(ahead.tried, 'review')} found {ahead.found:,}."
    finds = f"{ahead.low} to {ahead.high} errors" if ahead.low < ahead.high else counted(ahead.low, "error")
    return f"The next {ahead.reviews} reviews would probably find {finds}. {basis}"


def _measured(rate: Estimate, enough: int) -> Verdict:
    sure, sample = f"with {CONFIDENCE:.0%} confidence", f"a blind sample of {rate.answered:,}"
    if rate.answered < enough:
        sentence = f"The error rate is known only roughly: {_between(rate)}, {sure}, by {sample} so far."
    elif rate.wrong:
        sentence = f"About {rate.rate:.1%} of the labels are wrong: {_between(rate)}, {sure}, by {sample}."
    else:
        sentence = f"At most {rate.high:.1%} of the labels are wrong, {sure}: {sample} found no error."
    fails = f" If you need one below {rate.low:.1%}, they will not." if rate.low >= _LEAST_SHOWN else ""
    return Verdict(
        sentence,
        f"If you can accept an error rate of {rate.high:.1%}, the labels will do.{fails} More blind answers would "
        "narrow the range. They count as the truth, so a slip in one counts as an error.",
    )


def _in_detail(rates: ErrorRates) -> str:
    said = ""
    if rates.kinds and rates.current.wrong:
        wrong, missing, extra = (f"{one.rate:.1%}" for one in rates.kinds[1])
        said = f"A label is right only if all its topics are: {wrong} had a wrong topic, {missing} a missing one"
        said += f" and {extra} an extra one. "
    if sentiment := rates.sentiment[1]:
        of = counted(sentiment.answered, "sentence")
        said += f"Sentiment is counted apart, and was wrong in {sentiment.wrong:,} of {of}. "
    return said


def _between(rate: Estimate) -> str:
    return f"between {rate.low:.1%} and {rate.high:.1%}"
