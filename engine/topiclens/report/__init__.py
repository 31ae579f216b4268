"""The audit report: one HTML file with no scripts and nothing to fetch. Its first page is the summary."""

from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from topiclens.analysis.audit import find_habits
from topiclens.analysis.evaluation.folds import FOLDS
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import PAPER_ALPHA, Decoder
from topiclens.progress import advance, phase
from topiclens.project import Project
from topiclens.project.compare.sides import against_gold
from topiclens.project.labels import counts
from topiclens.project.labels.changes import changes
from topiclens.project.labels.topic_styles import topic_styles
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, Training, latest_trainings
from topiclens.project.quality.overview import overview
from topiclens.project.quality.sampling import error_rates
from topiclens.project.quality.verdict import verdict, why_waiting
from topiclens.project.wording import counted
from topiclens.report.suspects import suspects_data

_PAIRS_SHOWN = 20


@phase()
def render_report(
    project: Project,
    model: str = DEFAULT_MODEL,
    decoder: Decoder = "posterior",
    alpha: float = PAPER_ALPHA,
    training: Training | None = None,
) -> bytes:
    """With the audit of `training`, or of the latest. It starts no work: without the audit, the report says why.

    The model, the decoder and α are only stated. No figure depends on them.
    """
    template = environment().get_template("report.html")
    training = training or latest_trainings(project)[0]
    with project.held() as project:
        gold, totals, pairs = project.gold, counts.totals(project), counts.changes_by_pair(project)
        advance(0.15)
        answer = overview(project, in_use := PredictionsInUse(project, training))
        found = None if isinstance(answer, Pending) else answer
        advance(0.35)
        sources = against_gold(project, in_use)
        advance(0.55)
        work = counts.work(project)
        advance(0.85)
        html = template.render(
            stored=project.stored,
            imported=project.version,
            verdict=verdict(project, found),
            audit=found and suspects_data(project, found),
            job=in_use.audit.job.status(),
            totals=totals,
            topic_edits=counts.topic_edits(project),
            statuses={status: count for status, count in totals.statuses.items() if count},
            shown=partial(_topic, changes(project).names, [one.colour for one in topic_styles(project)]),
            topics=counts.coverage(project),
            pairs=pairs[:_PAIRS_SHOWN],
            other_pairs=pairs[_PAIRS_SHOWN:],
            habits={"imported": _habits(gold.imported), "current": _habits(gold.corpus)},
            sources=sources,
            rates=error_rates(project),
            waiting=why_waiting(project),
            confidence=f"{CONFIDENCE:.0%}",
            work=work,
            settings={
                "Model": MODELS[model].title,
                "Decoder": decoder,
                "α": f"{alpha:g}",
                "Encoder": in_use.encoder.name if in_use.encoder else "none",
                "Folds": f"Up to {FOLDS}, by document, or by stretch where documents are too few",
            },
            release=_release(),
        )
    return html.encode()


@cache
def environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format, "counted": counted}
    return environment


def _topic(names: tuple[str, ...], colours: list[str], topic: int) -> dict[str, str]:
    if topic == UNLABELLED:
        return {"name": "no label", "colour": "#c5cad3"}
    return {"name": names[topic], "colour": colours[topic]}


def _habits(corpus: Corpus) -> list[str]:
    return [habit.sentence for topic in range(len(corpus.topics)) for habit in find_habits(corpus, topic)]


def _release() -> str:
    try:
        return version("topiclens")
    except PackageNotFoundError:
        return "(from a clone)"
