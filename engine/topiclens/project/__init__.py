"""One corpus in a workspace, and every rule of reviewing it. Pages, routes, commands and the report all ask here.

The Review page imports this package, so its modules import scipy, numba and pandas only inside functions.

What each part answers:

- `labels`: what an edit or a bulk edit does, which split is offered, the topics, the history, and how much has
  changed. A bulk edit carries out the plan that was previewed, or nothing.
- `queues`: what is in a queue, what passes a filter, where a queue resumes and its hit rate, what to label next, and
  predictions for the rest.
- `predictions`: which predictions are in use, which topic is offered, how many sentences must still be judged for a
  change, when the guess is renewed, and when a training takes up the encoder.
- `quality`: the audit's verdict and next step, the error estimate, and the annotators. A figure and its queue both
  take their sentences from `suspects`.
- `team`: who may do what, and who has which work. Every write checks the role inside its own transaction.
- `compare`: which sources there are, what a file brings, the sentences of a part of a comparison, and what taking a
  side does.
- `reviewed`, `documents`: what is reviewed, settled or done, and each document's progress.
- `insights`: which mentions a reviewer's question selects, and what correcting a quote does. A figure and its quotes
  are one `Part` of that `Selection`.
- `visibility`: what a reviewer sees, and what is withheld until their blind answer.
- `corpora`, `versions`, `export`: what comes in, and what goes out.
"""

from topiclens.project.project import Project
from topiclens.project.team.roles import Reviewer, Right

__all__ = ["Project", "Reviewer", "Right"]
