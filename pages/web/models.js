// The paper's Table 2: a row for each model, with its accuracy by topic as a sparkline.
import { component, el, fill } from "./dom.js";
import { percent } from "./figures.js";

// The columns by their keys in a row. The spread over the folds is of the first.
const OF_ONE = {
  bars: "Accuracy by topic",
  columns: { accuracy: "Accuracy", precision: "Precision", recall: "Recall", f1: "F1", macro_f1: "Macro-F1" },
  folds: "fold_accuracy",
  spread: "fold_sd",
};
const OF_SETS = {
  bars: "F1 by topic",
  columns: { micro_f1: "Micro-F1", micro_precision: "Precision", micro_recall: "Recall", macro_f1: "Macro-F1", accuracy: "Exact set", first_choice: "First choice" },
  folds: "fold_micro_f1",
  spread: "fold_micro_f1_sd",
};

function sparkline(accuracies, topics, line) {
  const said = accuracies.map((share, at) => `${topics[at].name}: ${percent(share)}%`);
  const bars = accuracies.map((share, at) =>
    el("i", { title: said[at], "--share": share, "--topic": topics[at].colour }),
  );
  return el(
    "div.sparkline",
    { role: "img", "aria-label": said.join(", ") },
    bars,
    line != null && el("hr", { "--share": line }),
  );
}

function scoreCells(row, { topics, line, rows, keys, layout }) {
  const [accuracy, ...others] = keys.map((key) => {
    const isBest = rows.every((other) => !(other[key] > row[key]));
    return el(isBest ? "td.best" : "td", {}, percent(row[key]));
  });
  const title = `Standard deviation over the folds: ${row[layout.folds].map(percent).join(", ")}`;
  const spread = el("td.spread.muted", { title }, `± ${percent(row[layout.spread])}`);
  return [el("td", {}, sparkline(row.bars, topics, line)), accuracy, spread, ...others];
}

function waitingCell({ id, title, isUnderWay, missing }, keys, send) {
  const run = el("button", { onclick: () => send("run", id), "aria-label": `Run ${title}` }, "Run");
  const content = missing ?? (isUnderWay ? "…" : [run, "Slow to train, so it runs only on request."]);
  return el("td.waiting.muted", { colSpan: keys.length + 2 }, content);
}

function modelRows(row, data, send) {
  const detail = [row.detail, row.predicts_sets === false && "one topic", row.ties !== undefined && `${percent(row.ties)}% ties`].filter(Boolean).join(", ");
  const name = el(
    "th",
    { scope: "row", title: row.summary },
    el("b", {}, row.title),
    " ",
    el("span.muted", {}, detail),
  );
  const cells = "accuracy" in row ? scoreCells(row, data) : waitingCell(row, data.keys, send);
  const remove = { onclick: () => send("remove", row.id), title: "Remove", "aria-label": `Remove ${row.title}` };
  const own = el(
    row.isViewed ? "tr.viewed" : "tr",
    {},
    name,
    cells,
    el("td.end", {}, row.isAdded && el("button", remove, "×")),
  );
  if (!row.published) return [own];
  const [accuracy, ...others] = data.keys.map((key) => el("td", {}, key in row.published && percent(row.published[key])));
  const source = el("th", { scope: "row", colSpan: 2 }, "published by Ferner and Wegenkittl");
  return [own, el("tr.published.muted", {}, source, accuracy, el("td"), others, el("td"))];
}

function guessRow({ guess, keys }) {
  const [accuracy, ...others] = keys.map((key) => el("td", {}, percent(guess[key])));
  const name = el("th", { scope: "row", colSpan: 2 }, `Always guessing the largest topic, ${guess.topic}`);
  return el("tr.guess.muted", {}, name, accuracy, el("td"), others, el("td"));
}

export default component((root, send) => ({
  update(given) {
    const layout = given.hasSets ? OF_SETS : OF_ONE;
    const data = { ...given, layout, keys: Object.keys(layout.columns) };
    const [first, ...others] = Object.values(layout.columns);
    const names = ["Model", layout.bars, first, "± folds", ...others];
    const head = el(
      "tr",
      {},
      names.map((name) => el("th", { scope: "col" }, name)),
      el("td"),
    );
    const rows = data.rows.flatMap((row) => modelRows(row, data, send));
    fill(root, el("table.models", {}, el("thead", {}, head), el("tbody", {}, rows), data.guess && el("tfoot", {}, guessRow(data))));
  },
}));
