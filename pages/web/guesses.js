// A few sentences, each tinted by the main topic that is guessed for it.
import { component, el, fill, topicChip } from "./dom.js";

/** @typedef {{rows: {text: string, guessed: number[]}[], topics: {name: string, colour: string}[]}} Data */

export default component((/** @type {HTMLElement} */ root) => ({
  /** @param {Data} data */
  update({ rows, topics }) {
    const lines = rows.map(({ text, guessed }) => {
      const names = guessed.map((topic) => topicChip(topics[topic]));
      if (!names.length) names.push(el("span", {}, "No topic"));
      return el(
        "li",
        { "--topic": guessed.length ? topics[guessed[0]].colour : "transparent" },
        el("div", {}, names.map((name) => el("span.guessed", {}, name, "?"))),
        el("p", { dir: "auto" }, el("span", {}, text)),
      );
    });
    fill(root, el("ul", { tabIndex: 0, "aria-label": "Guessed topics" }, lines));
  },
}));
