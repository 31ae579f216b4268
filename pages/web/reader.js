// The reader: one document, or a queue of passages in context, to read and to correct.
import { component, el, fill } from "./dom.js";
import { holdKeys, offerFocus } from "./focus.js";
import { outbox, post } from "./outbox.js";
import { Actions } from "./reader/actions.js";
import { Ahead } from "./reader/ahead.js";
import { Cursor } from "./reader/cursor.js";
import { Dialogs } from "./reader/dialogs.js";
import { listenToKeys } from "./reader/keys.js";
import { followNews } from "./reader/news.js";
import { gutterWidth } from "./reader/names.js";
import { Panel } from "./reader/panel.js";
import { listenToPointer } from "./reader/pointer.js";
import { Sheet } from "./reader/sheet.js";
import { Toolbar } from "./reader/toolbar.js";
import { View } from "./reader/view.js";
import { WordCard } from "./reader/word.js";

const SIGN_WIDTH = 20;
const CARDS_AHEAD = 40;
const ROWS_AHEAD = 1000; // where an item is a whole document

class Reader {
  data = null;
  #ended = new AbortController();
  #asked = 0;
  #asking = null;
  #held = null;

  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.ahead = new Ahead(this);
    this.sheet = new Sheet(this);
    this.cursor = new Cursor(this);
    this.actions = new Actions(this);
    this.view = new View(this);
    this.toolbar = new Toolbar(this);
    this.panel = new Panel(this);
    this.dialogs = new Dialogs(this);
    this.wordCard = new WordCard(this);
    root.classList.add("reader");
    fill(
      root,
      el("div.main", {}, this.toolbar.node, this.sheet.node),
      this.panel.node,
      this.dialogs.node,
      this.wordCard.node,
      el("p.keys-off", {}, el("b", {}, "The keys are off. "), "Click the text, or press ", el("kbd", {}, "Esc")),
    );
    const { signal } = this.#ended;
    holdKeys(root, signal);
    listenToKeys(this, signal);
    listenToPointer(this, signal);
    followNews(this, signal);
    outbox.addEventListener("change", ({ detail }) => this.#edited(detail), { signal });
  }

  get topics() {
    return this.data.topics;
  }

  get step() {
    return this.data.alpha ? this.toolbar.slider.step : 0;
  }

  update(data) {
    if (this.ahead.holdsBack(data)) return;
    const isNew = data.id !== this.data?.id;
    const isFirst = !this.data;
    // An open box is about the selected sentences, so another text waits until its user has closed it.
    this.#held = isNew && this.dialogs.isOpen && this.cursor.rows.length ? data : null;
    if (this.#held) return;
    this.data = data;
    this.root.classList.toggle("queue", Boolean(data.queue));
    this.root.classList.toggle("blind", data.isBlind);
    this.root.classList.toggle("compared", data.models.length > 1);
    this.root.classList.toggle("allows-several", data.allowsSeveral);
    this.root.classList.toggle("no-gold", !data.hasGold);
    this.root.style.setProperty("--names", `${gutterWidth(data.topics) + (data.showsSentiment ? SIGN_WIDTH : 0)}px`);
    this.#asked = 0; // a request for more can be lost to another rerun
    if (isNew) this.actions.forget();
    this.view.update();
    this.sheet.update(isNew);
    this.toolbar.update();
    if (!data.isAhead) this.panel.update(); // a turn keeps the topics
    this.wordCard.hide();
    if (isNew) {
      this.sheet.paint(); // first, because painting changes the rows' heights, and with them where to scroll to
      this.cursor.start(isFirst);
    } else this.cursor.resume();
    offerFocus(isNew);
    this.paint();
    this.dialogs.update();
    this.ahead.prepare(data);
  }

  /** Go back to the text after a box, or on to the one that arrived meanwhile. */
  resume() {
    this.root.focus({ preventScroll: true });
    if (this.#held) this.update(this.#held);
    else this.paint();
  }

  /** Bring everything up to date. Rows that would look the same are left alone. */
  paint({ isDragging = false } = {}) {
    isDragging ? this.sheet.paintInSight() : this.sheet.paint();
    this.toolbar.paint();
    this.view.paint(this.sheet, this.step);
    this.panel.paint();
    this.#readAhead();
  }

  destroy() {
    this.#ended.abort();
    this.ahead.stop();
    this.sheet.destroy();
    this.cursor.destroy();
  }

  #edited(results) {
    for (const { said, error, receipt } of results) {
      if (said) this.panel.say(said);
      if (error) this.actions.forgetRefused(receipt);
    }
    // While there is no model, the page offers to train one as soon as it knows of a label.
    const isFirst = results.length > 0 && this.data.isUntrained;
    if (isFirst) this.data.isUntrained = false;
    if (isFirst || results.some((result) => result.isStale)) this.send("refresh");
    if (results.length && !outbox.pending.length) this.#askHitRate();
    this.paint();
  }

  async #askHitRate() {
    const { corpus, origin, queue, id } = this.data;
    if (!queue?.rate) return;
    const asking = (this.#asking = post("hits", { corpus, origin, address: queue.address }));
    const answer = await asking.catch(() => null);
    if (!answer?.rate || asking !== this.#asking || id !== this.data.id) return;
    this.data.queue.rate = answer.rate;
    this.toolbar.paint();
  }

  /** Ask for more of a queue long before it is needed, so that fast keys never run off its end. */
  #readAhead() {
    const last = this.sheet.cards.at(-1)?.number;
    const here = this.cursor.rows[0] ?? this.sheet.rows.at(-1);
    if (!this.data.queue || last === undefined || last + 1 >= this.data.queue.total) return;
    const ahead = this.data.queue.cardsAhead ?? CARDS_AHEAD;
    const isNear = last - here.card.number < ahead && this.sheet.rows.length - here.index < ROWS_AHEAD;
    if (isNear && this.#asked <= last) {
      this.#asked = last + 1;
      this.send("more", last + 1);
    }
  }
}

export default component((root, send) => new Reader(root, send));
