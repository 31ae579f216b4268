// The panel beside the confusion matrix: the sentences of a cell, a page at a time. A click asks a route for them.
import { move, unheard } from "./address.js";
import { component, counted, el, fill } from "./dom.js";
import { post } from "./outbox.js";
import { pairHeading } from "./pair.js";
import { sentenceList } from "./sentences.js";

/** @typedef {{text: string, place: Record<string, string>, note?: string}} Row */
/** @typedef {{cell: number[], step: number, count: number, page: number, pages: number, rows?: Row[]}} Answer */
/**
 * @typedef {object} Data
 * @property {Answer} answer
 * @property {object} source Whose predictions these are.
 * @property {object[]} topics The last is "Nothing".
 * @property {string[] | null} alphas
 * @property {string} link Of the Review page.
 * @property {import("./address.js").Heard} heard
 */

/** @type {((cell: number[], step: number) => void) | null} */
let open = null;

/** @type {(cell: number[], step: number) => void} */
export const openCell = (cell, step) => open?.(cell, step);

/**
 * The cell that was clicked after this run of the page had begun, if any.
 * @param {import("./address.js").Heard} heard
 */
export const laterCell = (heard) => unheard(heard)?.cell?.split(/(?<=\d)-/).map(Number);

/**
 * The first, the last, and those around this one.
 * @type {(page: number, pages: number) => number[]}
 */
function pageNumbers(page, pages) {
  const middle = Math.max(3, Math.min(page, pages - 2));
  return [...new Set([1, middle - 1, middle, middle + 1, pages])].filter((one) => one <= pages);
}

export default component((/** @type {HTMLElement} */ root, /** @type {Function} */ send) => {
  const [head, body] = [el("div"), el("div")];
  const [pager, note] = [el("nav.pager", { "aria-label": "Pages" }), el("p.muted", { role: "status" })];
  const [heading, list] = [pairHeading(head), sentenceList(body, send)];
  root.append(head, note, body, pager);
  /** @type {Data} */
  let data;
  let asked = 0;

  /** @param {Answer} answer */
  function drawPager({ cell, step, page, pages }) {
    /** @type {(to: number, text: string, name: string) => HTMLElement} */
    const button = (to, text, name) => {
      const state = { disabled: to < 1 || to > pages, ariaCurrent: to === page ? "page" : null };
      return el("button", { ...state, ariaLabel: name, onclick: () => choose(cell, step, to) }, text);
    };
    const focused = pager.querySelector(":focus")?.ariaLabel;
    const numbers = pageNumbers(page, pages).flatMap((one, at, all) => [
      one > all[at - 1] + 1 && el("span.muted", {}, "…"),
      button(one, String(one), `Page ${one}`),
    ]);
    fill(pager, pages > 1 && [button(page - 1, "‹", "Previous page"), ...numbers, button(page + 1, "›", "Next page")]);
    const same = pager.querySelector(`[aria-label="${focused}"]:enabled`);
    if (focused) (same ?? pager.querySelector("[aria-current]"))?.focus();
  }

  /** @type {(answer: Answer, otherwise?: string) => void} */
  function draw(answer, otherwise = "This α is still being decoded.") {
    const { cell, step, count, rows } = answer;
    const title = rows ? counted(count, "sentence") + (data.alphas ? ` at α = ${data.alphas[step]}` : "") : "";
    const pair = ["Gold label", "Predicted"].map((role, side) => ({ role, topic: data.topics.at(cell[side]) }));
    heading.update({ title, pair });
    note.textContent = rows ? "" : otherwise;
    const linked = (rows ?? []).map((row) => ({ ...row, link: `${data.link}&${new URLSearchParams(row.place)}` }));
    list.update({ rows: linked, topics: [], labelled: false });
    drawPager(answer);
  }

  /** @type {(cell: number[], step: number, page: number, request: (message: object) => Promise<Answer>) => Promise<void>} */
  async function ask(cell, step, page, request) {
    const number = ++asked;
    try {
      const answer = await request({ ...data.source, cell, step, page });
      if (number === asked) draw(answer);
    } catch {
      const failure = "These sentences could not be fetched. Click again, or reload the page.";
      if (number === asked) draw({ cell, step, count: 0, page, pages: 1 }, failure);
    }
  }

  /** @type {(cell: number[], step: number, page?: number) => void} */
  function choose(cell, step, page = 1) {
    const values = { cell: cell.join("-"), page: page > 1 ? String(page) : null };
    ask(cell, step, page, (message) => move(data.heard, values, "cell", message));
  }

  return {
    /** @param {Data} given */
    update(given) {
      [data, open] = [given, choose];
      const cell = laterCell(data.heard);
      if (cell) {
        ask(cell, data.answer.step, Number(unheard(data.heard)?.page ?? 1), (message) => post("cell", message));
      } else {
        asked += 1;
        draw(data.answer);
      }
    },
    destroy() {
      if (open === choose) open = null;
    },
  };
});
