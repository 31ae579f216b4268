// The table of a heatmap: its labels, cells, tooltip and keys. What a cell says is up to a painter from kinds.js.
import { el, fill, topicChip } from "../dom.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SLANT = (55 * Math.PI) / 180;
const DIGIT_WIDTH = 0.5; // of the font size
// In pixels.
const NAME_WIDTHS = [290, 260, 230, 200, 170, 140];
const MARGIN_WIDTH = 60;
const NARROWEST_CELL = 18;
const WIDEST_CELL = 76;

/** Slanted names take no room of their own, so the room that they need is worked out from their widths. */
function sizes(nameWidths, longest) {
  const widths = nameWidths.map((width) => Math.min(width, longest));
  const count = widths.length;
  const reach = widths.map((width, at) => width * Math.cos(SLANT) - (count - at - 1) * NARROWEST_CELL);
  const names = Math.max(80, ...widths) + 8;
  const margin = Math.max(MARGIN_WIDTH, ...reach);
  return {
    longest,
    names,
    margin,
    head: Math.max(30, ...widths) * Math.sin(SLANT) + 20,
    least: names + margin + count * NARROWEST_CELL,
    most: names + margin + count * WIDEST_CELL,
    row: Math.min(40, Math.max(20, 390 / count)),
  };
}

export class Grid {
  #topics = [];
  #layout = null;
  #told = null;
  #cells = [];
  #margins = [];
  #heads = [];
  #painter = null;
  #pointed = null;
  /** How many digits a cell holds. */
  #room = 3;

  constructor(onChoose) {
    this.table = el("table", { role: "grid" });
    this.tip = el("div.tip", { hidden: true, "aria-hidden": true });
    this.node = el("div.grid", {}, el("div.scroller", {}, this.table), this.tip);
    new ResizeObserver(() => {
      const cell = this.#cells[0]?.[0];
      if (!cell?.offsetWidth) return;
      this.#room = (cell.offsetWidth - 2) / (DIGIT_WIDTH * parseFloat(getComputedStyle(cell).fontSize));
      this.paint(this.#painter);
    }).observe(this.table);
    let width = 0;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== width) requestAnimationFrame(() => this.#measure());
      width = contentRect.width;
    }).observe(this.node);
    const cellOf = (event) => event.target.closest("td.cell");
    const choose = (cell) => {
      if (!cell) return;
      this.#select(cell);
      onChoose([cell.dataset.row, cell.dataset.column].map(Number));
    };
    this.table.onclick = (event) => choose(cellOf(event));
    this.table.onpointerover = (event) => this.#point(cellOf(event));
    this.table.onpointerleave = () => this.#point(null);
    this.table.addEventListener("focusout", () => this.#point(null));
    this.table.addEventListener("focusin", (event) => {
      this.#rove(cellOf(event));
      this.#point(cellOf(event));
    });
    this.table.onkeydown = (event) => {
      const cell = cellOf(event);
      if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
      const move = MOVES[event.key];
      if (move) this.#cells[cell.place[0] + move[0]]?.[cell.place[1] + move[1]]?.focus();
      else if (event.key === "Enter" || event.key === " ") choose(cell);
      else if (event.key === "Escape") this.#point(null);
      else return;
      event.preventDefault();
    };
  }

  /** The table is built again only for other topics, so that focus survives a rerun. */
  update(topics, chosen, kind, isCurrent = false) {
    const layout = JSON.stringify([topics, kind.margin, kind.title]);
    if (layout !== this.#layout) {
      [this.#layout, this.#topics, this.#told] = [layout, topics, null];
      this.#build(kind);
    }
    // A rerun that repeats the old choice must not take back a click that is still on its way.
    if (!isCurrent && String(chosen) === this.#told) return;
    this.#told = String(chosen);
    const [row, column] = (chosen ?? []).map((number) => topics.findIndex((topic) => topic.number === number));
    this.#select(this.#cells[row]?.[column]);
  }

  /** `painter.cell(row, column, room)` gives `{value, text, strength, tone, said}`. No painter leaves them blank. */
  paint(painter) {
    this.#painter = painter;
    this.#cells.forEach((cells, row) => {
      cells.forEach((cell, column) => {
        const painted = painter?.cell(row, column, this.#room) ?? {};
        const { value = "", text = "", strength = 0, tone = "", said = "" } = painted;
        // Writing to the DOM is what a repaint costs, and most cells stay as they were.
        const look = `${text} ${Math.round(100 * strength)} ${tone} ${said}`;
        if (look === cell.look) return;
        cell.look = look;
        cell.textContent = text;
        cell.style.setProperty("--strength", strength.toFixed(2));
        Object.assign(cell.dataset, { value, tone });
        cell.ariaLabel = said;
      });
      this.#margins[row].textContent = painter?.margin?.(row) ?? "";
    });
    this.#point(this.#pointed);
  }

  #build({ title, rows, columns, margin }) {
    const topics = this.#topics;
    this.#pointed = null;
    this.#cells = topics.map((ofRow, row) =>
      topics.map((ofColumn, column) =>
        el("td.cell", { tabIndex: -1, place: [row, column], "data-row": ofRow.number, "data-column": ofColumn.number }),
      ),
    );
    this.#margins = topics.map(() => el("td.margin"));
    this.#heads = ["row", "col"].map((scope) => topics.map((topic) => el("th", { scope }, topicChip(topic))));
    const corner = el("td.corner", {}, rows && [el("div", {}, `${columns} →`), el("div", {}, `${rows} ↓`)]);
    const body = topics.map((_, row) => el("tr", {}, this.#heads[0][row], this.#cells[row], this.#margins[row]));
    const head = el("tr", {}, corner, this.#heads[1], el("td.margin", {}, margin));
    fill(this.table, el("thead", {}, head), el("tbody", {}, body));
    this.table.ariaLabel = title;
    this.#measure();
    document.fonts.ready.then(() => this.#measure());
    this.#rove(this.#cells[0]?.[0]);
  }

  /** Names are cut short only as far as it takes to fit the table in. */
  #measure() {
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = `12.5px ${getComputedStyle(this.node).fontFamily || "sans-serif"}`;
    const widths = this.#topics.map(({ name }) => pen.measureText(name).width + 20);
    const choices = NAME_WIDTHS.map((longest) => sizes(widths, longest));
    const pixels = choices.find(({ least }) => least <= this.node.clientWidth) ?? choices.at(-1);
    for (const [name, value] of Object.entries(pixels))
      this.table.style.setProperty(`--${name}`, `${Math.floor(value)}px`);
    this.table.classList.toggle("dense", widths.length > 20);
  }

  #select(cell) {
    this.table.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    cell?.setAttribute("aria-selected", true);
    if (!this.table.matches(":focus-within")) this.#rove(cell);
  }

  /** One cell at a time is a tab stop. */
  #rove(cell) {
    if (!cell) return;
    for (const other of this.table.querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
    cell.tabIndex = 0;
  }

  #point(cell) {
    this.#pointed?.place.forEach((at, side) => this.#heads[side][at].classList.remove("lit"));
    this.#pointed = cell;
    this.tip.hidden = !(cell && this.#painter);
    if (this.tip.hidden) return;
    cell.place.forEach((at, side) => this.#heads[side][at].classList.add("lit"));
    const [row, column] = cell.place.map((at) => topicChip(this.#topics[at]));
    fill(this.tip, el("div", {}, row, this.#painter.joint ?? "→", column), el("b", {}, cell.ariaLabel));
    const [box, frame] = [cell, this.node].map((node) => node.getBoundingClientRect());
    const left = box.left + box.width / 2 - frame.left - this.tip.offsetWidth / 2;
    this.tip.style.left = `${Math.max(0, Math.min(left, frame.width - this.tip.offsetWidth))}px`;
    this.tip.style.top = `${box.top - frame.top - this.tip.offsetHeight - 6}px`;
  }
}
