// Models' scores: a row for each model overall, and a row for each topic with the models side by side.
import { component, el, fill, topicChip } from "./dom.js";
import { MEASURES, difference, percent } from "./figures.js";

const BY_TOPIC = MEASURES.slice(1); // a topic's accuracy is its recall
const F1 = BY_TOPIC.length - 1;

const heads = (names) => names.map((name) => el("th", { scope: "col" }, name));
const figures = (shares, names) => names.map((_, at) => el("td", {}, shares ? percent(shares[at]) : "…"));

function overallTable(models) {
  const rows = models.map(({ title, overall }) =>
    el("tr", {}, el("th", { scope: "row" }, title), figures(overall, MEASURES)),
  );
  const head = el("tr", {}, heads(["Overall", ...MEASURES]));
  return el("table.overall", {}, el("thead", {}, head), el("tbody", {}, rows));
}

/** With two models, the last column is the first one's lead in F1. */
function topicTable(topics, models) {
  const isPair = models.length === 2;
  const rows = topics.map((topic, at) => {
    const shares = models.map(({ byTopic }) => byTopic?.[at]);
    const cells = shares.flatMap((own) => {
      const cells = figures(own, BY_TOPIC);
      cells[0].className = "first";
      cells[F1].className = "f1";
      cells[F1].prepend(el("i", { "--share": own?.[F1] ?? 0 }));
      return cells;
    });
    const lead = isPair && el("td.first", {}, shares[1] ? difference(shares[0][F1] - shares[1][F1]) : "…");
    const size = el("td.muted", {}, topic.sentences.toLocaleString("en"));
    return el("tr", { "--topic": topic.colour }, el("th", { scope: "row" }, topicChip(topic)), size, cells, lead);
  });
  const titles = models.map(({ title }) => el("th.model", { scope: "colgroup", colSpan: BY_TOPIC.length }, title));
  const names = ["By topic", "Sentences", ...models.flatMap(() => BY_TOPIC), ...(isPair ? ["F1 lead"] : [])];
  const head = [el("tr", {}, el("td", { colSpan: 2 }), titles), el("tr", {}, heads(names))];
  return el("table.by-topic", {}, el("thead", {}, head), el("tbody", {}, rows));
}

export default component((root) => ({
  update: ({ topics, models }) => fill(root, overallTable(models), topicTable(topics, models)),
}));
