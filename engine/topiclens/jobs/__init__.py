"""Long work: done by a worker process, kept on disk by content and settings, and read from there by pages.

A job is a folder in the cache, named by the corpus's content, the training's labels, the model's settings and a
digest of the engine's code. A worker process fills it with `.npz` files, each written whole or not at all; nothing is
pickled. A process can be cancelled, and does not compete with key presses for the GIL. Folds run in its threads,
since the kernels release the GIL. Workers run at a low priority. On Linux, retraining takes only spare time, so it
waits while other programs keep every core busy.

`jobs/limit.py` holds the cache to its limit, a folder at a time. Anything that should outlive a corpus or a release
goes in folders under `cache/shared`, which only that limit deletes.

Guessing and judging sentiments are jobs of a training that start only when a page asks. Some of their topics are
predicted, so the server writes those into the job's folder first.

The Label page's guess and learning curve are not jobs, but threads of the server (`jobs/task.py`): starting a process
would take longer than they do. They are never stored.

Encoding is one job for each version of a corpus, and the only one that may download. The encoder belongs to a
training: when its vectors are there, or it is switched off, the next page makes a new training (`follow_encoder`).
`models/auto_encoder.py` says what `auto` comes to. Commands and the public Python functions ask it once, and pass on
a name or `None`. Tests run under `TOPICLENS_ENCODER=none`, unless they take the fixture `auto_encoder`.

The server adds each document that it decodes to the job's folder. A workspace therefore reopens without loading
numba, scipy or pandas, which take seconds; keep them out of the imports of the Review page.
"""
