// The list of documents. A click on a column's name sorts by it, and a second click reverses that.
import { component, counted, el, fill } from "./dom.js";
import { number, toolLink } from "./shares.js";

/**
 * @typedef {{sentences: number, reviewed: number, to_decide: number | null, changes: number | null}} Counts
 * @typedef {Counts & {id: string, opening: string, href: string, isOpen: boolean}} Row
 * @typedef {{rows: Row[], total: Counts, documents: number, order: string, is_reversed: boolean}} Data
 * @typedef {import("./shares.js").Send} Send
 */

const COLUMNS = [
  { order: "corpus", name: "Document", rises: true, title: "In the order of the corpus" },
  { order: "length", name: "Sentences", rises: false, title: "The document's length" },
  { order: "progress", name: "Reviewed", rises: true, title: "Sentences that anyone has decided" },
  { order: "disagreement", name: "Likely errors", rises: false, title: "Doubted by the audit, and not reviewed" },
  { order: "changes", name: "Changes", rises: false, title: "Changes that the model sees inside sentences" },
];

/** @param {Counts} counts */
function cells({ sentences, reviewed, to_decide: open, changes }) {
  const share = `${Math.floor((100 * reviewed) / (sentences || 1))}%`;
  const progress = el("span.progress", { "--share": share, title: `${number(reviewed)} of ${number(sentences)}` });
  return [
    number(sentences),
    [progress, el("span.share", {}, share)],
    open ? el("b.open", {}, `≠ ${number(open)}`) : el("span.muted", {}, open ?? "–"),
    changes === null ? "–" : number(changes),
  ].map((cell) => el("td", {}, cell));
}

/**
 * @param {Row} row
 * @param {Send} send
 */
function line(row, send) {
  const link = toolLink({ href: row.href, parameters: { id: row.id } }, send, el("bdi", {}, row.id));
  const name = el("th", { scope: "row" }, link, el("bdi.muted", {}, row.opening));
  return el("tr", { "aria-current": row.isOpen }, name, cells(row));
}

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => {
  // Made once, so that a sorting button keeps the focus.
  const heads = COLUMNS.map(({ order, name, title }) =>
    el("th", { scope: "col" }, el("button", { title, onclick: () => send("sort", order) }, name)),
  );
  const body = el("tbody");
  fill(root, el("table", { "aria-label": "Documents" }, el("thead", {}, el("tr", {}, heads)), body));
  return {
    /** @param {Data} data */
    update({ rows, total, documents, order, is_reversed: isReversed }) {
      COLUMNS.forEach((column, at) => {
        const direction = column.rises === isReversed ? "descending" : "ascending";
        heads[at].ariaSort = column.order === order ? direction : null;
      });
      const all = el("tr.total", {}, el("th", { scope: "row" }, counted(documents, "document")), cells(total));
      fill(body, all, rows.map((row) => line(row, send)));
    },
  };
});
