// The answers at the top of Insights. Each opens the quotes that it counts.
import { component, el, fill } from "./dom.js";

/** @typedef {{name: string, claim: string, figures: string, colour: string, target: object}} Finding */

/** @param {HTMLElement} root @param {(event: string, value: unknown) => void} send */
function create(root, send) {
  /** @param {Finding} finding */
  const card = ({ name, claim, figures, colour, target }) =>
    el(
      "button.finding",
      { "--mood": colour, onclick: () => send("open", target) },
      el("span.claim", {}, el("bdi", {}, name), ` ${claim}.`),
      el("span.muted", {}, figures, " ", el("span.more", {}, "Read them\u00a0→")),
    );
  let drawn = "";
  return {
    /** @param {{findings: Finding[]}} data */
    update({ findings }) {
      const looks = JSON.stringify(findings);
      if (looks !== drawn) fill(root, el("div.findings", {}, findings.map(card)));
      drawn = looks;
    },
  };
}

export default component(create);
