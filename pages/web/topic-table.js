// The table of topics. Cells are edited in place, and Save sends only those that were changed.
import { component, counted, el, fill } from "./dom.js";

/** @typedef {"name" | "group" | "key" | "colour" | "guideline"} Field */
/** @typedef {Record<Field, string> & {topic: number, count: number}} Row */
/** @typedef {Record<string, Partial<Record<Field, string>>>} Edits */
/** @typedef {{corpus: number, rows: Row[], isLead: boolean, saved: number | null}} Data */

/** @type {[Field, string][]} */
const COLUMNS = [
  ["name", "Name"],
  ["group", "Group"],
  ["key", "Key"],
  ["colour", "Colour"],
  ["guideline", "Guideline"],
];

class TopicTable {
  /** @type {Data} */
  #data = { corpus: 0, rows: [], isLead: false, saved: null };
  /** @type {Edits} What is not saved. It outlasts a reload, and a visit to another page. */
  #edits = {};
  /** @type {{id: number, edits: Edits} | null} */
  #sent = null;
  /** @type {{node: HTMLElement, words: string}[]} */
  #lines = [];

  /** @param {HTMLElement} root @param {(event: string, value: unknown) => void} send */
  constructor(root, send) {
    const save = () => send("save", (this.#sent = { id: Date.now(), edits: structuredClone(this.#edits) }));
    const discard = () => {
      this.#edits = {};
      this.#draw();
    };
    const label = "Find a topic or a group";
    this.find = el("input.find", { type: "search", placeholder: label, ariaLabel: label, oninput: () => this.#show() });
    this.said = el("span.muted", { role: "status" });
    this.buttons = [el("button", { onclick: discard }, "Discard"), el("button.save", { onclick: save }, "Save")];
    this.body = el("tbody");
    this.body.onkeydown = (/** @type {KeyboardEvent} */ { key, target, isComposing }) => {
      if (key === "Enter" && !isComposing && target instanceof HTMLInputElement && target.type === "text") this.buttons[1].click();
    };
    this.groups = el("datalist", { id: "groups" });
    const titles = [...COLUMNS, ["count", "Sentences"]].map(([field, title]) => el(`th.${field}`, { scope: "col" }, title));
    const table = el("table", { ariaLabel: "Topics" }, el("thead", {}, el("tr", {}, titles)), this.body);
    fill(root, el("div.bar", {}, this.find, this.said, this.buttons), el("div.frame", {}, table), this.groups);
  }

  /** @param {Data} data */
  update(data) {
    if (JSON.stringify(data) === JSON.stringify(this.#data)) return;
    this.#data = data;
    this.#edits = JSON.parse(sessionStorage.getItem(this.#storedAs) ?? "{}");
    const saved = this.#sent?.id === data.saved ? this.#sent.edits : {};
    this.#edits = Object.fromEntries(
      data.rows.flatMap((row) => {
        const left = COLUMNS.flatMap(([field]) => {
          const value = this.#edits[row.topic]?.[field];
          return [undefined, row[field], saved[row.topic]?.[field]].includes(value) ? [] : [[field, value]];
        });
        return left.length ? [[row.topic, Object.fromEntries(left)]] : [];
      }),
    );
    if (this.#sent?.id === data.saved) this.#sent = null;
    this.#draw();
  }

  get #storedAs() {
    return `topiclens-topic-edits ${this.#data.corpus}`;
  }

  #draw() {
    const { rows } = this.#data;
    const focused = this.body.querySelector(":focus")?.id;
    this.#lines = rows.map((row, at) => {
      const cells = COLUMNS.map(([field, title]) => el(`td.${field}`, {}, this.#box(row, field, title)));
      const name = at && row.group !== rows[at - 1].group ? "tr.opens" : "tr";
      const node = el(name, {}, cells, el("td.count", {}, row.count.toLocaleString("en")));
      return { node, words: `${row.name} ${row.group}`.toLowerCase() };
    });
    fill(this.body, this.#lines.map(({ node }) => node));
    fill(this.groups, [...new Set(rows.map(({ group }) => group))].map((group) => group && new Option(group)));
    this.#show();
    if (focused) this.body.querySelector(`#${focused}`)?.focus({ preventScroll: true });
  }

  /** @param {Row} row @param {Field} field @param {string} title */
  #box(row, field, title) {
    const own = {
      name: { maxLength: 200 },
      group: { maxLength: 200 },
      key: { maxLength: 1, onfocus: () => box.select() },
      colour: { type: "color" },
      guideline: { rows: 1 },
    }[field];
    const value = this.#edits[row.topic]?.[field] ?? row[field];
    const box = el(field === "guideline" ? "textarea" : "input", {
      ...own,
      value,
      id: `${field}-${row.topic}`,
      dir: "auto",
      autocomplete: "off",
      className: value === row[field] ? "" : "changed",
      disabled: !this.#data.isLead && field !== "guideline",
      "aria-label": `${title} of ${row.name}`,
    });
    if (field === "group") box.setAttribute("list", "groups");
    box.oninput = () => {
      const cells = (this.#edits[row.topic] ??= {});
      if (box.classList.toggle("changed", box.value !== row[field])) cells[field] = box.value;
      else delete cells[field];
      if (!Object.keys(cells).length) delete this.#edits[row.topic];
      this.#show();
    };
    return box;
  }

  #show() {
    sessionStorage.setItem(this.#storedAs, JSON.stringify(this.#edits));
    const typed = this.find.value.toLowerCase().split(/\s+/);
    for (const { node, words } of this.#lines) node.hidden = !typed.every((/** @type {string} */ one) => words.includes(one));
    const shown = this.#lines.filter(({ node }) => !node.hidden).length;
    const changes = Object.values(this.#edits).flatMap(Object.keys).length;
    const topics = (shown < this.#lines.length ? `${shown} of ` : "") + counted(this.#lines.length, "topic");
    const state = changes ? `${counted(changes, "change")} not saved` : this.#data.saved && "✓ Saved";
    this.said.textContent = state ? `${topics} · ${state}` : topics;
    for (const button of this.buttons) button.disabled = !changes;
  }
}

export default component(
  (/** @type {HTMLElement} */ root, /** @type {(event: string, value: unknown) => void} */ send) => new TopicTable(root, send),
);
