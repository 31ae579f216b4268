// What was found, on the Start page: a change inside a sentence, a likely error, and what reviewers like and dislike.
import { component, counted, el, fill, topicChip } from "./dom.js";
import { annotationChips } from "./reader/annotations.js";
import { number, toolLink } from "./shares.js";

/**
 * @import {Link, Send} from "./shares.js"
 * @import {Annotation, Topic} from "./reader/annotations.js"
 * @typedef {{source: {name: string, link: Link}, count: number, link: Link}} Example
 * @typedef {{name: string, topic: number, quote: string, counted: number, mentions: number, link: Link}} Point
 * @typedef {object} Data
 * @property {Topic[]} topics
 * @property {Example & {runs: {topic: number, text: string}[]} | null} change
 * @property {Example & {text: string, judged: Annotation, offered: Annotation} | null} error
 * @property {{likes: Point[], dislikes: Point[], isGuessed: boolean, link: Link} | null} opinions
 * @typedef {(data: Data, send: Send) => HTMLElement | null} Card
 */

/** @type {(example: Example, all: string, send: Send) => HTMLElement} */
const foot = ({ source, count, link }, all, send) =>
  el(
    "footer",
    {},
    el("span.muted", {}, "From the document ", toolLink(source.link, send, el("bdi", {}, source.name))),
    count > 0 && toolLink(link, send, `${all}\u00a0→`),
  );

/** @type {Card} */
function changeCard({ change, topics }, send) {
  if (!change) return null;
  const runs = change.runs.map(({ topic, text }) =>
    el("span.run", { "--topic": topics[topic].colour }, el("b", {}, topics[topic].name), text),
  );
  return el(
    "section.change",
    {},
    el("h2", {}, "The topic changes inside a sentence"),
    el("blockquote", { dir: "auto" }, runs),
    foot(change, `See ${counted(change.count, "such sentence")}`, send),
  );
}

/** @type {Card} */
function errorCard({ error, topics }, send) {
  if (!error) return null;
  /** @type {(name: string, said: Annotation) => HTMLElement} */
  const side = (name, said) => el("span", {}, el("span.muted", {}, name), annotationChips({ topics: said.topics }, topics));
  return el(
    "section.error",
    {},
    el("h2", {}, "This label looks wrong"),
    el("blockquote", { dir: "auto" }, error.text),
    el("p.sides", {}, side("Labelled", error.judged), el("b.sign", { ariaHidden: "true" }, "≠"), side("Suggested", error.offered)),
    foot(error, `Correct ${counted(error.count, "likely error")}`, send),
  );
}

/** @type {Card} */
function opinionsCard({ opinions, topics }, send) {
  if (!opinions) return null;
  /** @type {(point: Point) => HTMLElement} */
  const row = ({ name, topic, quote, counted: count, mentions, link }) =>
    el(
      "li",
      {},
      topicChip({ ...topics[topic], name }),
      el("span.bar", {}, el("i", { "--share": `${(100 * count) / mentions}%` })),
      toolLink(link, send, `${number(count)} of ${counted(mentions, "mention")}`),
      el("q", { dir: "auto", title: quote }, quote),
    );
  /** @type {(kind: string, title: string, points: Point[]) => unknown} */
  const list = (kind, title, points) => points.length > 0 && el(`div.${kind}`, {}, el("h2", {}, title), el("ul", {}, points.map(row)));
  return el(
    "section.opinions",
    {},
    list("likes", "What reviewers like", opinions.likes),
    list("dislikes", "What they dislike", opinions.dislikes),
    el("footer", {}, el("span.muted", {}, opinions.isGuessed && "With a model's guesses"), toolLink(opinions.link, send, "Open Insights\u00a0→")),
  );
}

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => {
  let drawn = "";
  return {
    /** @param {Data} data */
    update(data) {
      if (drawn === (drawn = JSON.stringify(data))) return; // a link keeps the focus through a rerun
      const labels = el("div.labels", {}, changeCard(data, send), errorCard(data, send));
      fill(root, el("div.highlights", {}, labels, opinionsCard(data, send)));
    },
  };
});
