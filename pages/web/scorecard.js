// One annotator's figures, and the topics that they typically confuse.
import { differing, kappa } from "./annotators.js";
import { component, counted, el, fill, topicChip } from "./dom.js";
import { interval, number, percent, toolLink } from "./shares.js";

/**
 * @typedef {import("./shares.js").Send} Send
 * @typedef {{given: number, instead: number, counts: number[], link: import("./shares.js").Link}} Confusion
 * @typedef {import("./annotators.js").Row & {confusions: Confusion[], topics: object[], hasSuspects: boolean, confidence: string, sentiment?: Pick<import("./annotators.js").Row, "others" | "blind">}} Data
 */

const GROUNDS = ["By review", "By other annotators"];

/**
 * @param {string} title
 * @param {string} note
 * @param {unknown} [figure]
 * @param {unknown} [detail]
 */
const card = (title, note, figure, detail) =>
  el("section", {}, el("h3", {}, title), figure ? el("b", {}, figure) : el("b.muted", {}, "–"), detail && el("p", {}, detail), el("p.muted", {}, note));

/**
 * @param {Data} data
 * @param {Send} send
 */
function agreementCard(data, send) {
  const [one, title] = [data.others, "Agrees with the others"];
  if (!one) return card(title, "Nobody else labelled their sentences.");
  return card(title, "Each label against each other annotator's.", percent(one.share), [`Kappa ${kappa(one)}; `, differing(data, "others", send), "."]);
}

/**
 * A count and no share, since queues bring the likely errors first.
 * @param {Data} data
 * @param {Send} send
 */
function correctedCard(data, send) {
  const [one, title] = [data.reviewed, "Corrected in review"];
  if (!one) return card(title, "None of their sentences is confirmed or changed yet.");
  return card(title, "Of their sentences that are confirmed or changed.", number(one.differing), differing(data, "reviewed", send));
}

/** @param {Data} data */
function sentimentCard({ sentiment }) {
  const { others, blind } = sentiment ?? {};
  const title = "Agrees on sentiment";
  const fair = blind && `With the blind sample: ${number(blind.answered - blind.wrong)} of ${counted(blind.answered, "answer")}.`;
  if (!others) return blind && card(title, "Where both gave the same topic a sentiment.", percent(1 - blind.wrong / blind.answered), fair);
  const detail = `Kappa ${kappa(others)}, on ${counted(others.sentences, "topic")}. ${fair ?? ""}`;
  return card(title, "With the others, where both gave the same topic a sentiment.", percent(others.share), detail);
}

/** @param {Data} data */
function blindCard({ blind, confidence }) {
  const title = "With the blind sample";
  if (!blind) return card(title, "It has no answer for any of their sentences yet.");
  const right = blind.answered - blind.wrong;
  const note = `The fair test. ${confidence} interval: ${interval({ low: 1 - blind.high, high: 1 - blind.low })}.`;
  return card(title, note, percent(right / blind.answered), `${number(right)} of ${counted(blind.answered, "answer")}`);
}

/**
 * @param {Data} data
 * @param {Send} send
 */
function suspectCard({ suspect, labels, confidence }, send) {
  if (!suspect) return card("Likely errors", "The audit has judged none of their labels.");
  const count = `${number(suspect.suspects)} of ${number(suspect.sentences)}`;
  const detail = [
    suspect.suspects ? toolLink(suspect.link, send, count) : count,
    suspect.sentences < labels ? " that it judged." : ".",
    suspect.stands_out && el("span.flag", {}, " Stands out."),
  ];
  const note = `A model's opinion, and not an error rate. ${confidence} interval: ${interval(suspect)}.`;
  return card("Likely errors", note, percent(suspect.share), detail);
}

/**
 * @param {Data} data
 * @param {Send} send
 */
function confusionTable({ confusions, topics }, send) {
  const grounds = [...GROUNDS.keys()].filter((ground) => confusions.some(({ counts }) => counts[ground]));
  const names = ["They gave", "In its place", ...grounds.map((ground) => GROUNDS[ground]), "Examples"];
  const rows = confusions.map(({ given, instead, counts, link }) => {
    const total = counts.reduce((sum, count) => sum + count);
    const cells = [
      ...[given, instead].map((topic) => (topic < 0 ? el("span.muted", {}, "nothing") : topicChip(topics[topic]))),
      ...grounds.map((ground) => number(counts[ground])),
      toolLink(link, send, `Review ${number(total)}`),
    ];
    return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
  });
  const head = el("tr", {}, names.map((name) => el("th", { scope: "col" }, name)));
  return el("table", {}, el("caption", {}, "Typical confusions"), head, rows);
}

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => ({
  /** @param {Data} data */
  update(data) {
    const cards = [agreementCard(data, send), correctedCard(data, send), blindCard(data), sentimentCard(data), data.hasSuspects && suspectCard(data, send)];
    const title = el("h2", {}, el("bdi", {}, data.name), el("span", {}, toolLink(data.queues.labels, send, counted(data.labels, "label"))));
    fill(root, title, el("div.cards", {}, cards), data.confusions.length > 0 && confusionTable(data, send));
  },
}));
