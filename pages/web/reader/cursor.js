// What the next key acts on: a run of sentences, and perhaps some words of one.
// Past the end nothing is selected, so that a key too many labels nothing.

const ADDRESS_DELAY_MS = 300; // browsers limit how often the address may change

export class Cursor {
  rows = [];
  words = null;
  #anchor = null;
  #head = null;
  #waitsAfter = null;
  #timer = 0;

  constructor(reader) {
    this.reader = reader;
  }

  get #all() {
    return this.reader.sheet.rows;
  }

  /** Go where the page says. After a reload, the browser remembers better. */
  start(isFirst) {
    const { data, sheet } = this.reader;
    const wasReloaded = isFirst && !hasStarted && performance.getEntriesByType("navigation")[0]?.type === "reload";
    hasStarted = true;
    const [id, number] = JSON.parse(sessionStorage.getItem("topiclens-cursor")) ?? [];
    if (data.queue) {
      const [item, sentence] = data.cursor || [];
      const row = sheet.cards.find((one) => one.number === item)?.rows.find((one) => one.data.number === sentence);
      this.#selectStop(row, Boolean(row) && row !== this.#all.find((one) => one.isFocus));
    } else {
      const wanted = wasReloaded && id === data.id ? number : data.cursor;
      const row = wanted === null ? undefined : this.#all[Math.min(wanted, this.#all.length) - 1];
      const box = row?.node.getBoundingClientRect();
      const isInSight = box && box.top > 0.3 * innerHeight && box.bottom < 0.8 * innerHeight;
      this.select(row, row, wanted > 1 && !isInSight && "center");
      // The heading's scroll margin reaches to the top of the page.
      if (wanted === 1 && !isFirst) sheet.heading.scrollIntoView();
    }
  }

  /** If the cursor ran off the end of a queue that has since grown, step onto the new items. */
  resume() {
    if (!this.rows.length && this.#waitsAfter) this.#selectStop(this.#nextStop(this.#waitsAfter));
    this.#remember(); // the page may have written an address without the sentence
  }

  select(anchor, head = anchor, scroll = "nearest") {
    for (const row of this.rows) row.node.classList.remove("selected", "several");
    this.rows[0]?.card.setCurrent(false);
    [this.#anchor, this.#head, this.words] = [anchor, head, null];
    const [first, last] = anchor ? [anchor.index, head.index].sort((a, b) => a - b) : [0, -1];
    // A run passes over what Focus hides.
    this.rows = this.#all.slice(first, last + 1).filter((row) => row.isInFocus || row === anchor);
    // A blind review asks about its own sentences, and takes no answer for those around them.
    if (this.reader.data.isBlind && this.rows.some((row) => row.isFocus))
      this.rows = this.rows.filter((row) => row.isFocus);
    this.#waitsAfter = anchor ? null : this.#all.at(-1);
    for (const row of this.rows) row.node.classList.add("selected", ...(this.rows.length > 1 ? ["several"] : []));
    anchor?.card.setCurrent(true);
    const { sheet, wordCard } = this.reader;
    sheet.end.classList.toggle("selected", !anchor);
    wordCard.hide();
    if (head) sheet.layOutAround(head);
    if (scroll) (head?.node ?? sheet.end).scrollIntoView({ block: scroll });
    this.#remember();
  }

  next() {
    if (this.rows.length) this.#selectStop(this.#nextStop(this.rows.at(-1)));
  }

  /** After a decision. A queue passes over what has been reviewed elsewhere in the meantime. */
  advance() {
    if (!this.reader.data.queue) return this.next();
    this.#selectStop(this.#all.find((row) => row.index > this.rows.at(-1).index && row.isFocus && !row.state.isDone));
  }

  previous() {
    const before = this.#all.slice(0, this.rows[0]?.index).findLast((row) => row.isFocus && row.isInFocus);
    if (before)
      this.#selectStop(
        this.reader.data.queue && !before.card.bySentence ? before.card.rows.find((row) => row.isFocus) : before,
      );
  }

  /** To the next or previous sentence whose suggestion differs from its gold label. Returns whether there is one. */
  toDisagreement(by) {
    const here = (by > 0 ? this.rows.at(-1) : this.rows[0])?.index ?? this.#all.length;
    const fits = (row) => (row.index - here) * by > 0 && row.disagrees && row.isInFocus;
    const row = by > 0 ? this.#all.find(fits) : this.#all.findLast(fits);
    if (row) this.#selectStop(row);
    return Boolean(row);
  }

  /** To the nearest sentence that the view is focused on, looking down first. */
  toFocus() {
    const here = this.rows[0]?.index ?? 0;
    const row = this.#all.find((one) => one.index >= here && one.isInFocus) ?? this.#all.findLast((one) => one.isInFocus);
    if (row) this.select(row, row, "center");
  }

  /** Grow or shrink the run of sentences, within its card. */
  extend(by) {
    if (!this.#head) return;
    const fits = (row) => (row.index - this.#head.index) * by > 0 && (row.isInFocus || row === this.#anchor);
    this.extendTo(by > 0 ? this.#all.find(fits) : this.#all.findLast(fits));
  }

  extendTo(row, scroll = "nearest") {
    if (row && row.card === this.#anchor?.card) this.select(this.#anchor, row, scroll);
  }

  selectWords(row, anchor, head, isSpan) {
    this.select(row, row, false);
    this.words = { row, anchor, head, isSpan };
  }

  /** Point at the next or previous word; with `isSpan`, grow a span to it. */
  stepWord(by, isSpan) {
    const row = this.rows[0];
    if (!row) return;
    const last = row.data.words.length - 1;
    const head = this.words ? Math.min(Math.max(this.words.head + by, 0), last) : by > 0 ? 0 : last;
    this.selectWords(row, isSpan ? (this.words?.anchor ?? head) : head, head, isSpan);
  }

  wordsIn(row) {
    if (this.words?.row !== row) return null;
    const { anchor, head, isSpan } = this.words;
    return { first: Math.min(anchor, head), last: Math.max(anchor, head), isSpan };
  }

  destroy() {
    clearTimeout(this.#timer);
  }

  #nextStop(after) {
    return this.#all.find((row) => row.index > after.index && row.isFocus && row.isInFocus);
  }

  /** In a queue, a stop is what remains of an item's passage. In a document it is one sentence. */
  #selectStop(row, scrolls = true) {
    if (!this.reader.data.queue || !row || row.card.bySentence) return this.select(row, row, scrolls && "nearest");
    this.select(
      row,
      row.card.rows.findLast((one) => one.isFocus),
      false,
    );
    // Each item comes to the same height on the screen, where the eye already is.
    if (scrolls) (row === row.card.rows.find((one) => one.isFocus) ? row.card.node : row.node).scrollIntoView();
  }

  #remember() {
    const { id, link } = this.reader.data;
    const number = this.rows[0]?.data.number ?? null;
    sessionStorage.setItem("topiclens-cursor", JSON.stringify([id, number]));
    clearTimeout(this.#timer);
    if (!link || !number) return;
    this.#timer = setTimeout(() => {
      const address = new URL(location);
      if (address.searchParams.get("document") !== this.reader.data.title) return;
      address.searchParams.set("sentence", number);
      history.replaceState(history.state, "", address);
    }, ADDRESS_DELAY_MS);
  }
}

let hasStarted = false;
