// Two models against each other: the first one's lead in accuracy, and a row for each topic.
import { component, counted, el, fill, topicChip } from "./dom.js";
import { MEASURES, difference, percent } from "./figures.js";

const BY_TOPIC = MEASURES.slice(1); // a topic's accuracy is its recall
const F1 = BY_TOPIC.length - 1;

const heads = (names) => names.map((name) => el("th", { scope: "col" }, name));
const figures = (shares, names) => names.map((_, at) => el("td", {}, shares ? percent(shares[at]) : "…"));

const signed = (share) => `${share < 0 ? "−" : "+"}${percent(Math.abs(share))}`;

/** The first model's lead in accuracy, with its interval drawn against zero. */
function leadPanel({ difference: lead, low, high, better, worse, documents, isClear }, [first, second], hasSets) {
  const reach = 1.15 * Math.max(-low, high, 0.01);
  const at = (value) => `${50 + (50 * value) / reach}%`;
  const interval = el(
    "div.interval",
    { "--low": at(low), "--high": at(high), "--at": at(lead) },
    el("i"),
    el("b"),
    el("small.muted", {}, "0"),
  );
  const ahead = hasSets ? "better" : "more accurate";
  const verdict = isClear
    ? `${(lead > 0 ? first : second).title} is ${ahead}.`
    : `Neither is clearly ${ahead}.`;
  const detail =
    `95% interval, paired by document: ${signed(low)} to ${signed(high)}. ` +
    `The first is ahead in ${better.toLocaleString("en")} of ${counted(documents, "document")} and behind in ${worse.toLocaleString("en")}.`;
  const size = el("div.size", {}, difference(lead), el("small.muted", {}, "points"));
  return el("div.lead", {}, size, el("div", {}, el("b", {}, verdict), el("div.muted", {}, detail)), interval);
}

/** The last column is the first one's lead in F1. */
function topicTable(topics, models) {
  const rows = topics.map((topic, at) => {
    const shares = models.map(({ byTopic }) => byTopic?.[at]);
    const cells = shares.flatMap((own) => {
      const cells = figures(own, BY_TOPIC);
      cells[0].className = "first";
      cells[F1].className = "f1";
      cells[F1].prepend(el("i", { "--share": own?.[F1] ?? 0 }));
      return cells;
    });
    const lead = el("td.first", {}, shares.every(Boolean) ? difference(shares[0][F1] - shares[1][F1]) : "…");
    const size = el("td.muted", {}, topic.sentences.toLocaleString("en"));
    return el("tr", { "--topic": topic.colour }, el("th", { scope: "row" }, topicChip(topic)), size, cells, lead);
  });
  const titles = models.map(({ title }) => el("th.model", { scope: "colgroup", colSpan: BY_TOPIC.length }, title));
  const names = ["By topic", "Sentences", ...models.flatMap(() => BY_TOPIC), "F1 lead"];
  const head = [el("tr", {}, el("td", { colSpan: 2 }), titles), el("tr", {}, heads(names))];
  return el("table.by-topic", {}, el("thead", {}, head), el("tbody", {}, rows));
}

export default component((root) => ({
  update: ({ topics, models, lead, hasSets }) => fill(root, lead && leadPanel(lead, models, hasSets), topicTable(topics, models)),
}));
