// The whole document at a glance: a strip of gold labels, and one for each model. A click jumps there.
import { el, fill } from "../dom.js";

const PIXELS = 1600;
const DOUBT = "#e8452c";

/** Only the pixels that have changed. */
function draw(canvas, colours) {
  const [context, drawn = []] = [canvas.getContext("2d"), canvas.drawn];
  canvas.drawn = colours;
  for (let left = 0, right = 1; left < PIXELS; left = right++) {
    if (colours[left] === drawn[left]) continue;
    while (right < PIXELS && colours[right] === colours[left]) right++;
    if (colours[left]) context.fillStyle = colours[left];
    context[colours[left] ? "fillRect" : "clearRect"](left, 0, right - left, 1);
  }
}

export class Strips {
  #starts = [0];
  #canvases = [];
  #sampled = []; // the row and the word at each pixel, so that a strip costs the same in a document of any length

  constructor(reader) {
    this.reader = reader;
    this.node = el("div.strips");
    this.marker = el("i.marker");
  }

  update() {
    const { data, sheet } = this.reader;
    this.#starts = [0];
    for (const row of sheet.rows) this.#starts.push(this.#starts.at(-1) + row.data.words.length);
    const strips = data.models.map((name, model) => ({ name: data.models.length > 1 ? name : "Predicted", model }));
    if (data.hasGold) strips.unshift({ name: "Gold", model: null });
    this.#canvases = strips.map(({ name, model }) =>
      el("canvas", {
        width: PIXELS,
        height: 1,
        model,
        role: "img",
        "aria-label": `${name} topics through the document`,
      }),
    );
    const words = this.#starts.at(-1);
    let index = 0;
    this.#sampled = Array.from({ length: PIXELS }, (_, pixel) => {
      const word = Math.floor(((pixel + 0.5) * words) / PIXELS);
      while (this.#starts[index + 1] <= word && index + 1 < sheet.rows.length) index++;
      return [sheet.rows[index], word - this.#starts[index]];
    });
    const label = "Labels to decide through the document";
    this.doubts = data.isAudited && el("canvas.doubts", { width: PIXELS, height: 1, role: "img", "aria-label": label });
    const tracks = el("div.tracks", {}, this.#canvases, this.doubts, this.marker);
    tracks.onclick = (event) => {
      const row = this.#rowAt(event);
      this.reader.cursor.select(row, row, "center");
      this.reader.paint();
    };
    tracks.onpointermove = (event) => {
      const row = this.#rowAt(event);
      const topicOf = (model) => this.reader.topics[model === null ? row.label : row.reading(model)?.topic];
      const lines = strips.map(({ name, model }) => `${name}: ${topicOf(model)?.name ?? "none"}`);
      tracks.title = [`Sentence ${row.data.number}`, ...lines].join("\n");
    };
    fill(
      this.node,
      el(
        "div.names",
        {},
        strips.map(({ name }) => el("span", {}, name)),
        this.doubts && el("span", {}, "To decide"),
      ),
      tracks,
    );
  }

  paint() {
    const { topics, cursor, view, step, sheet } = this.reader;
    for (const canvas of this.#canvases) {
      const { model } = canvas;
      const looks = `${model === null ? sheet.revision : step} ${view.focus}`;
      if (looks === canvas.looks) continue;
      canvas.looks = looks;
      const colours = this.#sampled.map(([row, word]) => {
        const outcome = model === null ? undefined : row.outcome(model, step);
        const runs = model === null ? row.state.runs : outcome?.[4]?.length === 0 ? undefined : outcome?.[1];
        const topic = runs?.findLast(([first]) => first <= word)?.[1] ?? (model === null ? row.label : -1);
        return (!view.focus.length || view.focus.includes(topic)) && topics[topic]?.colour;
      });
      draw(canvas, colours);
    }
    if (this.doubts) this.#paintDoubts();
    this.marker.hidden = !cursor.rows.length;
    if (!cursor.rows.length) return;
    const [left, right] = [cursor.rows[0].index, cursor.rows.at(-1).index + 1].map(
      (row) => (100 * this.#starts[row]) / this.#starts.at(-1),
    );
    Object.assign(this.marker.style, { left: `${left}%`, width: `${right - left}%` });
  }

  #paintDoubts() {
    const scale = PIXELS / this.#starts.at(-1);
    const colours = new Array(PIXELS).fill(false);
    for (const row of this.reader.sheet.tally.asking) {
      if (!row.isInFocus) continue;
      const left = Math.floor(this.#starts[row.index] * scale);
      colours.fill(DOUBT, left, Math.max(left + 3, Math.floor(this.#starts[row.index + 1] * scale) - 2));
    }
    draw(this.doubts, colours);
  }

  #rowAt({ currentTarget, clientX }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const word = ((clientX - left) / width) * this.#starts.at(-1);
    const { rows } = this.reader.sheet;
    return rows.findLast((row) => this.#starts[row.index] <= word) ?? rows[0];
  }
}
