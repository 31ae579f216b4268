// The table of slices: each one's share of suspect labels, with its interval.
import { component, el, fill } from "./dom.js";
import { interval, intervalBar, number, percent, toolLink } from "./shares.js";

/**
 * @typedef {import("./shares.js").Link} Link
 * @typedef {import("./shares.js").Share & {overview: Link, reviewedLink: Link}} Row
 */

/**
 * @param {Row} row
 * @param {number} end
 * @param {import("./shares.js").Send} send
 */
function line(row, end, send) {
  const cells = [
    number(row.sentences),
    row.suspects ? toolLink(row.link, send, number(row.suspects)) : "0",
    row.reviewed ? toolLink(row.reviewedLink, send, number(row.reviewed)) : "0",
    el("b", {}, percent(row.share)),
    intervalBar(row, end, row.expected),
    el("span.muted", {}, interval(row)),
    row.stands_out && el("span.flag", {}, "Stands out"),
  ];
  const name = el("th", { scope: "row", dir: "auto" }, toolLink(row.overview, send, row.value));
  name.title = "Open its own Overview";
  return el("tr", {}, name, cells.map((cell) => el("td", {}, cell)));
}

export default component((/** @type {HTMLElement} */ root, /** @type {import("./shares.js").Send} */ send) => ({
  /** @param {{column: string, rows: Row[], whole: number, confidence: string}} data */
  update({ column, rows, whole, confidence }) {
    const end = Math.max(0.01, ...rows.map((row) => Math.max(row.high, row.expected)));
    const names = [column, "Labels", "Likely errors", "Reviewed", "Share", `0 to ${percent(end)}`, `${confidence} interval`, "Flag"];
    const head = el("tr", {}, names.map((name) => el("th", { scope: "col" }, name)));
    const note =
      `In the whole corpus, ${percent(whole)} of the labels are likely errors: a model's opinion, and not an error rate. ` +
      "The upright mark is what a row's mix of topics would explain.";
    fill(root, el("table", {}, head, rows.map((row) => line(row, end, send))), el("p.muted", {}, note));
  },
}));
