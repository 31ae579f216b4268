"""The server's end of a download. Each file is made when it is asked for, and goes to that visitor alone."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from pages.server.visit import Visit
from pages.server.waits import in_foreground
from topiclens.errors import TopicLensError
from topiclens.formats import FORMATS
from topiclens.formats.rewriting import extension_of
from topiclens.models.settings import ALPHAS
from topiclens.project.export import ORIGINAL, changes_csv, corrected_file, corrected_table, original_of
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.predictions.models import guess_file, model_file
from topiclens.project.visibility import why_downloads_wait


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-").lower() or "corpus"


def download(visit: Visit, message: dict[str, Any]) -> Response:
    with in_foreground(message.get("tab"), "Preparing the file"):
        return _file(visit, message)


def _file(visit: Visit, message: dict[str, Any]) -> Response:
    project, kind = visit.open(message["corpus"]), message["kind"]
    if why := why_downloads_wait(project):
        raise TopicLensError(why)
    if kind == "report":
        from topiclens.report import render_report  # slow to import, and the server waits for this module to start

        settings = message["model"], message["decoder"], ALPHAS[message["step"]]
        in_use = PredictionsInUse.numbered(project, int(message["training"]), message["model"])
        content, ending = render_report(project, *settings, in_use.training), "-report.html"
    elif kind == "model":
        in_use = PredictionsInUse.numbered(project, int(message["training"]), message["model"], message["decoder"])
        content, ending = model_file(replace(in_use, step=message["step"])), ".topiclens"
    elif kind == "guess":
        content, ending = guess_file(project), ".topiclens"
    elif kind in ("insights.html", "insights.csv"):
        from topiclens.report.insights import insights_file  # as slow to import

        in_use = PredictionsInUse.numbered(project, int(message["training"]), message["model"])
        content, ending = insights_file(in_use, message["question"], kind.endswith("csv")), f"-{kind}"
    elif kind == "changes":
        content, ending = changes_csv(project), "-changes.csv"
    elif kind == "annotator":
        from topiclens.project.quality.annotators import examples_csv, to_send_back  # as slow to import

        name = message["annotator"]
        content = examples_csv(project, name, to_send_back(project, message["column"], name))
        ending = f"-for-{file_stem(name)}.csv"
    elif kind == ORIGINAL:
        original = original_of(project)
        content, ending = corrected_table(project, original), f"-corrected{extension_of(original)}"
    else:
        content, ending = corrected_file(project, kind), f"-corrected{FORMATS[kind].extension}"
    name = file_stem(project.stored.name) + ending
    return Response(content, media_type="application/octet-stream", headers={"X-File-Name": quote(name)})
