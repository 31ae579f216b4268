"""What is praised and complained of in a corpus, as one reviewer may see it, and correcting a guess."""

from topiclens.analysis.insights.columns import Columns
from topiclens.analysis.insights.mentions import SourcedMentions, reads_as_opinions
from topiclens.analysis.insights.selection import Question, Selection
from topiclens.analysis.sentiment.mentions import Mentions
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation
from topiclens.corpus.keys import Key
from topiclens.errors import TopicLensError
from topiclens.project.labels import editing
from topiclens.project.labels.editing import Edit
from topiclens.project.labels.sets import Amendment
from topiclens.project.labels.topic_styles import topic_styles
from topiclens.project.memo import remembered
from topiclens.project.predictions.guessing import has_topics
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.predictions.sentiments import mentions, stored
from topiclens.project.project import Project
from topiclens.project.queues.filters import slicer_of


def columns_of(project: Project) -> Columns:
    return remembered(Columns)(slicer_of(project))


def has_mentions(project: Project) -> bool:
    """Whether there are gold topics to count, or enough topics to guess among."""
    return has_topics(project) or len(project.corpus.annotations.topics) > 0


def select(project: Project, in_use: PredictionsInUse, question: Question) -> Selection | Pending:
    """It follows each decision at once. What is withheld or set aside is neither counted nor quoted."""
    if isinstance(found := mentions(project, in_use, needs_topics=not question.is_gold_only), Pending):
        return found
    return _selection(project, found, [one.group for one in topic_styles(project)], question)


@remembered
def _selection(project: Project, found: Mentions, groups: list[str], question: Question) -> Selection:
    is_rated = not found.is_guess.all() or bool((stored(project.imported).sentiments != NO_SENTIMENT).any())
    is_opinionated = is_rated or remembered(reads_as_opinions)(project.ledger.source)
    sourced = SourcedMentions.of(project.corpus, found, is_opinionated)
    return Selection.of(project.corpus, sourced, groups, columns_of(project), question)


def correct(project: Project, in_use: PredictionsInUse, key: Key, topic: int, sentiment: int) -> None:
    """Make a mention's sentiment gold. Where the sentence's topics were guessed, that confirms them."""
    sentence, found = project.keys.find(key), mentions(project, in_use, needs_topics=False)
    topics = () if isinstance(found, Pending) else tuple(found.topics[found.sentences == sentence].tolist())
    if sentence is None or topic not in topics:
        raise TopicLensError("That sentence has changed meanwhile. Look again, then decide.")
    if project.gold.corpus.annotations.is_labelled[sentence]:
        edit = Edit(sentence, "label", amendment=Amendment(sentiment=(topic, sentiment)))
    else:
        amendment = Amendment(add=topics, sentiment=(topic, sentiment))
        edit = Edit(sentence, "label", suggested=Annotation(topics), suggestion_visible=True, amendment=amendment)
    editing.decide(project, [edit])
