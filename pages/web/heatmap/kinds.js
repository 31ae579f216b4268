// What each kind of heatmap says in its cells. A mode's `painter(step, data)` is made anew for each repaint.
import { counted, el } from "../dom.js";
import { MEASURES, SET_MEASURES, difference, percent } from "../figures.js";

const ratio = (part, whole) => (whole ? part / whole : 0);
const offDiagonal = (cells) => cells.flatMap((values, row) => values.filter((_, column) => column !== row));
const SPELLINGS = [{}, { notation: "compact" }, { notation: "compact", maximumFractionDigits: 0 }].map(
  (options) => new Intl.NumberFormat("en", options),
);
const textWidth = (text) => text.length - 0.5 * /[.,]/.test(text);
/** The most exact of 1,234, 1.2k and 1k that is no wider than `room` digits. */
function fitted(count, room) {
  if (count < 1000) return String(count);
  const texts = SPELLINGS.map((spelling) => spelling.format(count).replace("K", "k"));
  return texts.find((text) => textWidth(text) <= room) ?? texts.at(-1);
}
/** A share as whole per cent, and a dot for one that is there but rounds to nothing. */
const wholePercent = (share) => (share >= 0.005 ? String(Math.round(100 * share)) : share ? "·" : "");

function tile(name, figure, ...remark) {
  return el("div.tile", { "data-measure": name }, el("span", {}, name), el("b", {}, figure), el("small", {}, remark));
}

function confusionPainter({ cells, totals }, look) {
  return {
    margin: (row) => totals[row].toLocaleString("en"),
    cell(row, column, room) {
      const value = cells[row][column];
      const share = ratio(value, totals[row]);
      const said = `${counted(value, "sentence")}, ${percent(share)}% of the row`;
      return { value, said, tone: row === column ? "" : "warm", ...look(value, share, room) };
    },
  };
}

const confusion = {
  title: "Confusion matrix",
  rows: "Gold label",
  columns: "Predicted",
  margin: "Total",
  summary: (step, { baseline, hasSets }) =>
    (hasSets ? SET_MEASURES : MEASURES).map((name, at) => {
      const [own, other] = [step?.scores[at], baseline?.scores[at]];
      const remark = step && baseline ? [difference(own - other), ` on ${baseline.title}`] : [];
      return tile(name, step ? `${percent(own)}%` : "…", ...remark);
    }),
  modes: [
    {
      name: "Counts",
      title: "Sentences in each cell",
      painter(step, { steps }) {
        // One scale for every α, so that a colour changes only when its count does.
        const most = Math.max(1, ...steps.flatMap((one) => one?.cells.map((values) => Math.max(...values)) ?? []));
        return confusionPainter(step, (count, _, room) => ({
          text: count ? fitted(count, room) : "",
          strength: (count / most) ** 0.4,
        }));
      },
    },
    {
      name: "Row shares",
      title: "Per cent of each gold label's sentences",
      painter: (step) => confusionPainter(step, (_, share) => ({ text: wholePercent(share), strength: share ** 0.6 })),
    },
  ],
};

/** Two sources of labels. `tiles` are their figures, as texts. */
const sources = ({ titles: [rows, columns] }) => ({
  ...confusion,
  title: `${rows} against ${columns}`,
  rows,
  columns,
  summary: (_, { tiles }) => tiles.map((one) => tile(...one)),
  modes: [confusion.modes[0], { ...confusion.modes[1], title: "Per cent of each row's sentences" }],
});

const overlap = {
  title: "Vocabulary overlap",
  summary: (_, { mean }) => tile("Mean overlap", `${mean.toFixed(1)}%`),
  modes: [
    {
      painter({ cells }) {
        // The diagonal is always 100, and would leave the pairs no range of colour.
        const pairs = offDiagonal(cells);
        const [least, most] = [Math.min(...pairs), Math.max(...pairs)];
        return {
          joint: "and",
          cell(row, column) {
            const value = cells[row][column];
            const said = `${value.toFixed(1)}% of the words are shared`;
            if (row === column) return { value, said, tone: "void" };
            return { value, said, text: value.toFixed(0), strength: 0.04 + 0.96 * ratio(value - least, most - least) };
          },
        };
      },
    },
  ],
};

const together = {
  title: "Topics that occur together",
  margin: "Total",
  summary: (_, { several }) => tile("With several topics", `${percent(several)}%`, "of those labelled"),
  modes: [
    { name: "Counts", title: "Sentences that have both topics", painter: (step) => togetherPainter(step, true) },
    { name: "Row shares", title: "Per cent of the row's sentences", painter: (step) => togetherPainter(step, false) },
  ],
};

/** The diagonal has the sentences in which a topic stands alone. It would leave the pairs no range of colour. */
function togetherPainter({ cells, totals }, asCounts) {
  const most = Math.max(1, ...offDiagonal(cells));
  return {
    joint: "and",
    margin: (row) => totals[row].toLocaleString("en"),
    cell(row, column, room) {
      const value = cells[row][column];
      const share = ratio(value, totals[row]);
      const said = `${row === column ? "Alone in " : ""}${counted(value, "sentence")}, ${percent(share)}% of the row`;
      const text = asCounts ? (value ? fitted(value, room) : "") : wholePercent(share);
      return row === column ? { value, said, text, tone: "void" } : { value, said, text, strength: (asCounts ? value / most : share) ** 0.6 };
    },
  };
}

const FAINTEST_POWER = -6;

/** A topic that is left with probability p at each step lasts 1/p steps on average. */
const runLength = (leaving) => (leaving > 1e-5 ? Math.round(1 / leaving).toLocaleString("en") : ">100k");

/** `unit` is what the model's chain steps over: "word" or "sentence". */
const transitions = ({ unit }) => ({
  title: "Transitions",
  rows: "From",
  columns: "To",
  margin: `${unit === "word" ? "Words" : "Sentences"} per\u00a0run`,
  modes: [
    {
      name: "At a change",
      title: "Per cent of the changes out of each topic",
      painter: ({ cells, totals }) => ({
        margin: (row) => runLength(totals[row]),
        cell(row, column) {
          if (row === column) return { tone: "void", said: "No change" };
          const value = ratio(cells[row][column], totals[row]);
          const text = value >= 0.005 ? wholePercent(value) : "";
          return { value, text, strength: value ** 0.6, said: `${percent(value)}% of the changes out of this topic` };
        },
      }),
    },
    {
      name: `At each ${unit}`,
      title: `The probability at each ${unit}, in per cent, coloured on a log scale`,
      painter: ({ cells, totals }) => ({
        margin: (row) => runLength(totals[row]),
        cell(row, column) {
          const value = cells[row][column];
          const text = value >= 0.0095 ? wholePercent(value) : value >= 0.0005 ? (100 * value).toFixed(1).slice(1) : "";
          const said = `Probability ${value < 0.0001 ? value.toExponential(1) : value} at each ${unit}`;
          return { value, text, said, strength: Math.max(0, 1 - Math.log10(value) / FAINTEST_POWER) ** 2 };
        },
      }),
    },
  ],
});

export const KINDS = { confusion: () => confusion, overlap: () => overlap, together: () => together, transitions, sources };
