// The text: cards of rows. A document is one card; a queue has one for each item.
import { counted, el, fill, reviewLink } from "../dom.js";
import { outbox, stateName } from "../outbox.js";
import { Blocks } from "./blocks.js";
import { shortLegend } from "./legend.js";
import { Row } from "./row.js";
import { Tally } from "./tally.js";

const REST_MS = 200;

export class Sheet {
  cards = [];
  rows = [];
  /** Grows whenever a row's state changes. */
  revision = 0;
  #timer = 0;
  #named = new Map();
  #outboxed = []; // the names that the outbox knew at the last reading

  constructor(reader) {
    this.reader = reader;
    this.heading = el("header.heading");
    this.body = el("div.cards");
    this.end = el("footer.end");
    this.node = el("article", {}, this.heading, this.body, this.end);
    // Only rows near the screen are painted, so a drag of α costs the same in a document of any length.
    this.blocks = new Blocks(() => (this.body.matches(".just-turned") ? this.paintInSight() : this.#paintRows()));
  }

  update(isNew) {
    const { data } = this.reader;
    if (isNew) {
      this.body.classList.toggle("just-turned", Boolean(data.isAhead));
      this.blocks.clear();
      this.#named.clear();
      this.cards = [];
      this.rows = [];
      fill(this.body);
    }
    for (const given of data.cards) {
      const card = this.cards.find(({ number }) => number === given.number);
      if (card) this.#renew(card, given);
      else if (!this.cards.length || given.number === this.cards.at(-1).number + 1) this.#add(given);
    }
    this.#paintHeading();
    this.tally = new Tally(this.rows);
    this.readStates(this.rows);
  }

  paint() {
    this.readStates();
    this.#paintRows();
  }

  /** Under a drag of α, and after a turn. The rows just off the screen follow once the hand rests. */
  paintInSight() {
    const isInSight = ({ top, bottom }) => bottom > 0 && top < innerHeight + 100;
    const rows = this.blocks.nearRows.filter((row) => isInSight(row.node.getBoundingClientRect()));
    for (const row of rows) row.paint(this.rows[row.index - 1]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.body.classList.remove("just-turned");
      this.#paintRows();
    }, REST_MS);
  }

  layOutAround({ index }) {
    if (index > 0) this.body.classList.remove("just-turned"); // scrolling to a row needs the true heights
    for (const row of this.blocks.layOutAround(this.rows, index)) row.paint(this.rows[row.index - 1]);
  }

  destroy() {
    clearTimeout(this.#timer);
    this.blocks.clear();
  }

  /** A queue can have changed meanwhile. A row stays the sentence that it shows. */
  #renew(card, given) {
    const { data, cursor } = this.reader;
    const isHeld = data.queue && data.guess && card.number <= (cursor.rows[0]?.card.number ?? Infinity);
    card.rows.forEach((row, at) => {
      if (`${given.rows[at]?.key}` !== `${row.data.key}`) return;
      const held = isHeld && { readings: row.data.readings };
      Object.assign(row, { data: { ...given.rows[at], ...held }, version: data.version });
    });
  }

  #add(given) {
    const { data, send } = this.reader;
    const card = { ...given };
    card.rows = given.rows.map((one, at) => new Row(this.reader, card, one, this.rows.length + at));
    for (const row of card.rows) {
      Object.assign(row, { version: data.version, name: stateName(data.corpus, data.origin, row.data.key) });
      this.rows.push(row);
      this.#named.set(row.name, [...(this.#named.get(row.name) ?? []), row]);
    }
    const place = card.link ? reviewLink(card, send, `${card.place.document} · ${card.place.sentence}`) : null;
    const size = card.rows.filter((row) => row.isFocus).length;
    const numbers = size > 1 ? `${card.before + 1}–${card.before + size}` : `${card.before + 1}`;
    const title = data.queue && el("header", {}, el("b", {}, numbers), el("span", {}, card.reason), place);
    card.node = el("section.card", {}, title, this.blocks.arrange(card.rows));
    card.setCurrent = (isCurrent) => {
      card.node.classList.toggle("current", isCurrent);
      if (place) place.tabIndex = isCurrent ? 0 : -1; // or a queue would be a hundred stops of the Tab key
    };
    card.setCurrent(false);
    this.cards.push(card);
    this.body.append(card.node);
  }

  /** A row shows the last unsent edit, else the newer of what the page and the last acknowledgement said. */
  readStates(renewed = []) {
    const { isEditable } = this.reader.data;
    const unsent = new Map();
    for (const { corpus, origin, sentences = [] } of isEditable ? outbox.pending : []) {
      for (const { key, painted } of sentences) unsent.set(stateName(corpus, origin, key), painted);
    }
    const outboxed = [...unsent.keys(), ...outbox.refusals.keys(), ...outbox.saved.keys()];
    const edited = [...new Set([...outboxed, ...this.#outboxed])].flatMap((name) => this.#named.get(name) ?? []);
    this.#outboxed = outboxed;
    if (renewed.length) this.revision++;
    for (const row of [...renewed, ...edited]) {
      const before = row.state;
      const saved = isEditable && outbox.saved.get(row.name);
      row.isPending = unsent.has(row.name);
      row.refusal = outbox.refusals.get(row.name);
      row.state = unsent.get(row.name) ?? (saved && saved.version > row.version ? saved.state : row.data.state);
      if (row.state !== before) this.revision++;
      this.tally.note(row);
    }
  }

  #paintRows() {
    for (const row of [...this.blocks.nearRows, ...this.reader.cursor.rows]) row.paint(this.rows[row.index - 1]);
  }

  #paintHeading() {
    const { data, actions } = this.reader;
    const link = data.link && el("a", { href: data.link, title: "This document's own address" }, "Link");
    const size = el("span.muted", {}, counted(this.rows.length, "sentence"));
    const skipped = data.queue && this.cards[0]?.before;
    const top =
      skipped > 0 &&
      el("button.top", { onclick: () => this.reader.send("top") }, `Back to the start (${counted(skipped, "sentence")} earlier)`);
    fill(this.heading, this.#legend(), top, data.title && el("div.title", {}, el("h1", {}, data.title), size, link));
    const isLoading = data.queue && this.cards.at(-1)?.number + 1 < data.queue.total;
    const next =
      data.hasNext &&
      el("button", { onclick: () => actions.turn(1), tabIndex: -1 }, "Next document ", el("kbd", {}, "n"));
    fill(
      this.end,
      data.queue ? (isLoading ? "More sentences load as you go." : "End of the list.") : "End of the document.",
      next,
    );
  }

  #legend() {
    const { queue, models, hasGold, guess } = this.reader.data;
    if (queue || !models.length) return null;
    const hasSpans = this.rows.some((row) => row.data.state.runs);
    return shortLegend({ hasGold, hasDoubts: hasGold && !guess && models.length === 1, hasSpans });
  }
}
