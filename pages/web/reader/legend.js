// What the marks mean: the main ones in a line above the text, and all of them in a box.
import { el } from "../dom.js";
import { guessedSign, SENTIMENTS, sentimentSign } from "./annotations.js";

const EXAMPLE = { "--topic": "#5fb0f0", "data-name": "Topic" };

const doubt = () => el("span.key-doubt", {}, "≠");
const tint = () => el("span.key-tint", EXAMPLE, "tint");
const change = () => el("span.change", { ...EXAMPLE, "--certainty": "60%" });
const goldChange = () => el("span.gold-change", EXAMPLE);
/** @param {string} name */
const key = (name) => el("kbd", {}, name);

/** @param {unknown[]} item A mark, and then its meaning. */
const entry = ([mark, ...meaning]) => el("li", {}, el("span.mark", {}, mark), el("span", {}, meaning));

/** @param {{hasGold: boolean, hasDoubts: boolean, hasSpans: boolean}} page */
export function shortLegend({ hasGold, hasDoubts, hasSpans }) {
  const items = [
    hasDoubts && [doubt(), "likely error: ", key("]"), " next, ", key("a"), " accept, ", key("↵"), " keep"],
    [tint(), hasGold ? "the model's topic; the gold label is on the left" : "the model's topic"],
    [change(), "a change in the sentence"],
    hasSpans && [goldChange(), "gold span"],
  ];
  return el("ul.legend", { "aria-label": "Legend" }, items.filter((item) => item !== false).map(entry));
}

/**
 * @param {Record<string, string[]>} statuses Each one's mark and meaning.
 * @param {{allowsSeveral: boolean, showsSentiment: boolean}} corpus
 */
export function wholeLegend(statuses, { allowsSeveral, showsSentiment }) {
  const signs = SENTIMENTS.map((_, sentiment) => sentimentSign(sentiment));
  const items = [
    [el("b", {}, "Topic"), allowsSeveral ? "On the left: the gold topics, the main one first." : "On the left: the gold label."],
    ...(showsSentiment ? [[el("span.signs", {}, signs), "A topic's sentiment: positive, negative, neutral or mixed."]] : []),
    ...(showsSentiment ? [[guessedSign(0), "A guess at it, for English text, and neutral where unsure. It is never gold. Guesses learn from your corrections at the next training."]] : []),
    [doubt(), "A likely error: the audit doubts the gold label, and offers the topic beside it. It turns grey once you have decided."],
    [el("b", {}, "→"), "The sentence has no label, and the model offers this one."],
    [tint(), "The model's topic. In the calm view, words that agree with gold have none until you select them, and a pale tint asks for nothing. Point at a word to see why it got its topic."],
    [el("small.muted", {}, "Model: Topic"), "The model differs from gold, but the audit does not doubt the label."],
    [change(), "The model sees a change inside the sentence: ", key("+"), " accepts it and ", key("-"), " rejects it."],
    [el("span.shift"), "The model shifts topic near the sentence's edge, or where the change is settled."],
    [goldChange(), "A gold span begins. Its words are underlined when selected, and under All marks."],
    ...Object.values(statuses).filter(([mark]) => mark),
  ];
  return el("ul.legend.whole", {}, items.map(entry));
}
