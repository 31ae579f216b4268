// The table of annotators. A comparison that nobody has a sentence for is left out.
import { component, el, fill } from "./dom.js";
import { intervalBar, number, percent, toolLink } from "./shares.js";

/**
 * @typedef {{sentences: number, share: number, kappa: number | null, differing: number}} Agreement
 * @typedef {object} Row
 * @property {string} name
 * @property {number} labels
 * @property {import("./shares.js").Link} link
 * @property {Record<string, import("./shares.js").Link>} queues
 * @property {Agreement | null} others
 * @property {Agreement | null} reviewed
 * @property {{wrong: number, answered: number, low: number, high: number} | null} blind
 * @property {import("./shares.js").Share | null} suspect
 * @typedef {"others" | "reviewed" | "blind"} Part
 */

/** @param {Agreement} agreement */
export const kappa = (agreement) => (agreement.kappa === null ? "undefined" : agreement.kappa.toFixed(2));

/**
 * @param {unknown} figure
 * @param {unknown} remark
 */
const figured = (figure, remark) => [el("b", {}, figure), el("small.muted", {}, remark)];

/**
 * On how many sentences they differ, as a link to those.
 * @param {Row} row
 * @param {"others" | "reviewed"} part
 * @param {import("./shares.js").Send} send
 */
export function differing(row, part, send) {
  const one = /** @type {Agreement} */ (row[part]);
  const count = `${part === "others" ? "someone" : "review"} differs on ${number(one.differing)} of ${number(one.sentences)}`;
  return one.differing ? toolLink(row.queues[part], send, count) : count;
}

/** @type {Record<Part, [string, (row: Row, send: import("./shares.js").Send) => unknown, string]>} */
const PARTS = {
  others: [
    "Agrees with the others",
    (row, send) => row.others && figured(percent(row.others.share), [`κ ${kappa(row.others)} · `, differing(row, "others", send)]),
    "Each label is compared with each other annotator's, and κ is agreement beyond chance.",
  ],
  reviewed: ["Corrected in review", (row, send) => row.reviewed && figured(number(row.reviewed.differing), differing(row, "reviewed", send)), ""],
  blind: [
    "With the blind sample",
    ({ blind }) => blind && figured(percent(1 - blind.wrong / blind.answered), `of ${number(blind.answered)}`),
    "Only the blind sample is a fair test.",
  ],
};

export default component((/** @type {HTMLElement} */ root, /** @type {import("./shares.js").Send} */ send) => ({
  /** @param {{rows: Row[], parts: Part[], hasSuspects: boolean, confidence: string}} data */
  update({ rows, parts, hasSuspects, confidence }) {
    const end = Math.max(0.01, ...rows.map(({ suspect }) => (suspect ? Math.max(suspect.high, suspect.expected) : 0)));
    /** @param {Row} row */
    const line = (row) => {
      const { suspect } = row;
      const count = suspect && `${number(suspect.suspects)} of ${number(suspect.sentences)}`;
      const share = suspect && figured(percent(suspect.share), suspect.suspects ? toolLink(suspect.link, send, count) : count);
      const cells = [toolLink(row.queues.labels, send, number(row.labels)), ...parts.map((part) => PARTS[part][1](row, send)), ...(hasSuspects ? [share] : [])];
      const flag = suspect?.stands_out && el("span.flag", {}, "Stands out");
      return el(
        "tr",
        {},
        el("th", { scope: "row" }, toolLink(row.link, send, el("bdi", {}, row.name)), flag),
        cells.map((cell) => el("td", {}, cell ?? el("span.muted", {}, "–"))),
        hasSuspects && el("td.bar", {}, suspect && intervalBar(suspect, end, suspect.expected)),
      );
    };
    const names = ["Annotator", "Labels", ...parts.map((part) => PARTS[part][0]), ...(hasSuspects ? ["Likely errors", `${confidence} interval`] : [])];
    const notes = [
      "A name opens the scorecard.",
      ...parts.map((part) => PARTS[part][2]),
      hasSuspects && "The share of likely errors is a model's opinion, and not an error rate.",
      hasSuspects && "The upright mark is the share that their mix of topics would explain.",
    ];
    const head = el("tr", {}, names.map((name) => el("th", { scope: "col" }, name)));
    fill(root, el("table", {}, head, rows.map(line)), el("p.muted", {}, notes.filter(Boolean).join(" ")));
  },
}));
