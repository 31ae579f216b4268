"""Streamlit, in a process that tests can point at one workspace after another.

Each line of standard input has the app's settings as JSON, and is answered once they hold.
"""

import json
import os
import sys
import threading

from streamlit.web.cli import main

from topiclens.jobs.job import stop_workers

SETTINGS = ("TOPICLENS_WORKSPACE", "TOPICLENS_CORPUS", "TOPICLENS_ENCODER")


def follow(answers):
    for line in sys.stdin:
        settings = json.loads(line)
        os.environ.update({name: settings.get(name, "") for name in SETTINGS})
        stop_workers()
        print(file=answers, flush=True)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=follow, args=[os.fdopen(os.dup(1), "w")], daemon=True).start()
    os.dup2(2, 1)  # what the app prints goes to the log
    main()
