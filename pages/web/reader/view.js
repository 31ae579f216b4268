// How much the text shows: only what differs from gold or every mark, and all topics or just one or two.
import { el, fill } from "../dom.js";
import { topicOptions } from "./picker.js";

const MARKS = "topiclens-marks";

/**
 * @typedef {object} Reader
 * @property {HTMLElement} root
 * @property {{corpus: number, queue?: object, models: string[], isBlind: boolean, hasGold: boolean}} data
 * @property {import("./picker.js").Topic[]} topics
 * @property {{toFocus(): void}} cursor
 * @property {{legend(): void}} dialogs
 * @property {() => void} paint
 */

export class View {
  /** @type {number[]} The topics in focus. With none, every sentence is. */
  focus = [];
  #marks = localStorage.getItem(MARKS) === "all" ? "all" : "calm";
  #listed = "";
  #counted = "";

  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    const title = "Tint every word by its predicted topic, and underline gold spans";
    this.marks = el("button.marks", { title, onclick: () => this.#choose(this.#marks === "all" ? "calm" : "all") }, "All marks");
    this.boxes = ["Focus on a topic", "Focus on a second topic"].map((name) => this.#box(name));
    this.count = el("span.muted", { role: "status" });
    this.focusing = el("div.focusing", {}, el("span.muted", {}, "Focus"), this.boxes, this.count);
    const legend = el("button", { onclick: () => reader.dialogs.legend() }, "Legend");
    this.node = el("div.view", {}, this.focusing, this.marks, legend);
  }

  update() {
    const { data, topics } = this.reader;
    this.node.hidden = data.isBlind;
    this.marks.hidden = !data.hasGold || Boolean(data.queue && !data.models.length);
    this.focusing.hidden = Boolean(data.queue);
    /** @type {number[]} */
    const kept = data.queue ? [] : JSON.parse(sessionStorage.getItem(this.#focusName) ?? "[]");
    this.focus = kept.filter((topic) => topics[topic]?.offered);
    const listed = JSON.stringify(topics.map(({ name, group, offered }) => offered && [name, group]));
    if (listed !== this.#listed) {
      this.#listed = listed;
      ["All topics", "and a second…"].forEach((none, at) => fill(this.boxes[at], new Option(none, ""), topicOptions(topics)));
    }
    this.#show();
  }

  /**
   * @param {{rows: {isInFocus: boolean}[], revision: number}} sheet
   * @param {number} step
   */
  paint({ rows, revision }, step) {
    const counted = `${revision} ${step} ${this.focus}`;
    if (counted === this.#counted) return;
    this.#counted = counted;
    const found = this.focus.length ? rows.filter((row) => row.isInFocus).length : null;
    const said = found === null ? "" : `${found.toLocaleString("en")} of ${rows.length.toLocaleString("en")} sentences`;
    if (this.count.textContent !== said) this.count.textContent = said;
  }

  get #focusName() {
    return `topiclens-focus ${this.reader.data.corpus}`;
  }

  /** @param {string} name */
  #box(name) {
    let isPointed = false;
    const onchange = () => {
      const chosen = this.boxes[0].value ? this.boxes.map((box) => box.value).filter(Boolean) : [];
      this.focus = [...new Set(chosen)].map(Number);
      sessionStorage.setItem(this.#focusName, JSON.stringify(this.focus));
      this.#show();
      this.reader.paint();
      this.reader.cursor.toFocus();
      this.reader.paint();
      // Someone who is typing a topic's name keeps the box, or the next letter would label a sentence.
      if (isPointed) this.reader.root.focus({ preventScroll: true });
    };
    const [onpointerdown, onkeydown] = [() => void (isPointed = true), () => void (isPointed = false)];
    return el("select", { "aria-label": name, onchange, onpointerdown, onkeydown });
  }

  /** @param {string} marks */
  #choose(marks) {
    this.#marks = marks;
    localStorage.setItem(MARKS, marks);
    this.#show();
  }

  #show() {
    this.reader.root.classList.toggle("calm", this.#marks === "calm" && !this.marks.hidden);
    this.marks.setAttribute("aria-pressed", this.#marks === "all");
    this.boxes.forEach((box, at) => (box.value = this.focus[at] ?? ""));
    this.boxes[1].hidden = !this.focus.length;
  }
}
