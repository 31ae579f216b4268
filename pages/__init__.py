"""One short Streamlit script a page.

What holds in the browser:

- α needs no server while it is dragged. The page gets the open document, or the confusion matrix, at all 20 steps.
- A long text stays quick. Only rows near the screen are laid out and painted (`reader/blocks.js`), and the toolbar
  counts in flat arrays (`reader/tally.js`).
- Edits go through an outbox. Each is painted at once, kept in the browser's storage, and sent to `/api/edits` with an
  idempotency key. It leaves the outbox when the server says that it is durable. The log stores the key, so a replay
  does nothing. A rerun of the page would be too slow for this, and Streamlit drops events during one. On the server
  an edit goes from `routes.py`, which gives the request one SQLite connection, through `edits.py` and
  `editing.decide` to `Ledger.record`, which checks it and appends it to the log in one transaction.
- Other people's edits come from `/api/news`, which the reader asks every two seconds while its tab is in view.
- Keys are commands only while the text has the focus. The reader listens on its own root, so a new control needs no
  guard. `focus.js` gives the focus back when a text opens or a control is done with, but never while something is
  open or someone is typing, even if their box has vanished. A button that leads to a box or a dialog beside a text
  says so: its key starts with `opens-`, or it has the class `leads-away`. `typing.js` keeps what is typed ahead of
  such a box. Streamlit's error dialogs would take the keyboard, so `server/host.py` turns them off, and a banner
  stands in.
- A double click counts once where its first half opens or closes a dialog or a list, or decides (`clicks.js`).
- The theme is stored by Streamlit for each path. `theme.js` copies the choice to the other pages.
- The address is kept by the server, which reads the browser's only when a visit starts and on Back or Forward.
  Streamlit adds an entry to the history for each write, so a visitor's change is written once, at the end of the run.
  `web/address.js` fills in the rest in place, and follows links between pages.
- A click brings along the values of all widgets, some out of date, and can cut another click's run short.
  `widgets/callbacks.py` sees that each choice and event counts once. For that it makes a widget anew when its value is
  set from outside, and `web/replaced.js` hides the old one. A dialog goes through `widgets/dialogs.py`.
- A move is a step in the history that the browser takes by itself, with no run of the page: a click on the confusion
  matrix or its pages (`/api/cell`), and `n`. `move` in `address.js` tells the server, which corrects its copy of the
  address (`server/moves.py`). Moves are numbered, so a component knows a run that began before the latest, and does
  not go back to it.
- The next three documents come ahead from `/api/prepare`. The reader has the names of the next 50, so each turn fetches
  another. One whose model is still training comes with its gold labels alone. The page runs again only once the turning
  pauses, for the controls above the text.
- Progress of background work comes from `/api/progress`, and the page runs again only when what it waits for is
  there. Work that a run or a download itself waits for shows in a bar over the page, from `/api/working`.
- Downloads of a corpus come from `/api/download`. Streamlit's own button can serve the previous file when a large one
  changes without changing its length.
- Users' text enters the page as text nodes, or through `plain()` where Streamlit would render Markdown.

The `/api` routes are private to the app's own pages.
"""
