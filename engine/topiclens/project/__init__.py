"""One corpus in a workspace, and every rule of reviewing it. Pages, routes, commands and the report all ask here.

The Review page imports this package, so its modules import scipy, numba and pandas only inside functions.
"""

from topiclens.project.project import Project
from topiclens.project.team.roles import Reviewer, Right

__all__ = ["Project", "Reviewer", "Right"]
