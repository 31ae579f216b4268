// A few sentences, each tinted by the main topic that is guessed for it.
import { component, el, fill, topicChip } from "./dom.js";

/** @typedef {{rows: {text: string, guessed: number[]}[], topics: {name: string, colour: string}[]}} Data */

export default component((/** @type {HTMLElement} */ root) => ({
  /** @param {Data} data */
  update({ rows, topics }) {
    const lines = rows.map(({ text, guessed }) =>
      el(
        "li",
        { "--topic": guessed.length ? topics[guessed[0]].colour : "transparent" },
        el("span.guessed", {}, ...guessed.map((topic) => topicChip(topics[topic])), guessed.length ? "?" : "No topic?"),
        el("p", { dir: "auto" }, el("span", {}, text)),
      ),
    );
    fill(root, el("ul", { tabIndex: 0, "aria-label": "Guessed topics" }, lines));
  },
}));
