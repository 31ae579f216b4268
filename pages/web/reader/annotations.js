// How an annotation looks: its topics with the main one first, each with the sign of its sentiment.
import { el, topicChip } from "../dom.js";
import { wrappingChip } from "./names.js";
import { beyond, sentimentOf } from "./rules.js";

/** @typedef {import("./rules.js").Annotation} Annotation */
/** @typedef {{name: string, colour: string}} Topic */

/** In the engine's order, each with its sign. */
export const SENTIMENTS = [
  ["positive", "+"],
  ["negative", "−"],
  ["neutral", "="],
  ["mixed", "±"],
];

/** @param {number} sentiment */
export function sentimentSign(sentiment) {
  const [name, sign] = SENTIMENTS[sentiment];
  return el("i.sentiment", { "data-sentiment": name, title: name, role: "img", "aria-label": name }, sign);
}

/**
 * A model's guess, where nobody has given a sentiment.
 * @param {number} sentiment
 */
export function guessedSign(sentiment) {
  const [name, sign] = SENTIMENTS[sentiment];
  const said = `A guess: ${name}. Guesses are for English, and improve as you correct them.`;
  return el("i.sentiment.guessed", { "data-sentiment": name, "data-sign": sign, title: said, role: "img", "aria-label": `guessed ${name}` });
}

/**
 * @param {Annotation & {guessed?: Record<number, number>}} annotation
 * @param {Topic[]} topics
 * @param {(topic: Topic | undefined) => HTMLElement} chip
 * @returns {HTMLElement[]}
 */
export function annotationChips(annotation, topics, chip = topicChip) {
  if (!annotation.topics) return [chip(undefined)];
  if (!annotation.topics.length) return [el("span.topic.no-topic", {}, el("span", {}, "No topic"))];
  return annotation.topics.map((topic) => {
    const [node, sentiment] = [chip(topics[topic]), sentimentOf(annotation, topic)];
    const guess = annotation.guessed?.[topic];
    if (sentiment in SENTIMENTS) node.append(sentimentSign(sentiment));
    else if (guess !== undefined) node.append(guessedSign(guess));
    return node;
  });
}

/**
 * A change in a list. What stays is not said twice: of several topics, those that go are struck out.
 * @param {Annotation} before
 * @param {Annotation} after
 * @param {Topic[]} topics
 */
export function changeChips(before, after, topics) {
  const [old, fresh] = [before, after].map((one) => annotationChips(one, topics));
  const [had, has] = [before.topics ?? [], after.topics ?? []];
  if (!had.length || !has.length || had.length + has.length === 2) return { old, fresh };
  had.forEach((topic, at) => has.includes(topic) || old[at].classList.add("gone"));
  const stays = (/** @type {number} */ topic) => had.includes(topic) && sentimentOf(before, topic) === sentimentOf(after, topic);
  const isReordered = had[0] !== has[0] && has.includes(had[0]);
  return { old, fresh: fresh.filter((_, at) => isReordered || !stays(has[at])) };
}

/** @type {(annotation: Annotation, topics: Topic[]) => string} */
export const spelt = (annotation, topics) => annotation.topics?.map((one) => topics[one].name).join(", ") || "No topic";

/**
 * The sentiment that is offered for one topic.
 * @param {[topic: number, sentiment: number]} offer
 * @param {Topic[]} topics
 */
export function sentimentOfferChips([topic, sentiment], topics) {
  const chips = annotationChips({ topics: [topic], sentiments: [sentiment] }, topics, wrappingChip)[0];
  return { chips, said: `${topics[topic].name} is ${SENTIMENTS[sentiment][0]}` };
}

/**
 * The edit that leads from a sentence's annotation to the one that is offered.
 * @param {Annotation} own
 * @param {Annotation} offer
 * @param {Topic[]} topics
 * @param {boolean} allowsSeveral One topic in the place of the sentence's only one needs no words.
 */
export function offerChips(own, offer, topics, allowsSeveral) {
  const [added, removed] = [beyond(offer, own), beyond(own, offer)];
  if (!own.topics || !allowsSeveral || (own.topics.length === 1 && offer.topics?.length === 1)) {
    const chips = annotationChips(offer, topics, wrappingChip);
    return { chips: chips.length > 1 ? el("span.chips", {}, chips) : chips[0], said: spelt(offer, topics) };
  }
  /** @type {[string, number[]][]} */
  const parts = [
    [added.length ? "Replace" : "Remove", removed],
    [removed.length ? "with" : "Add", added],
  ];
  const steps = parts.filter(([, numbers]) => numbers.length);
  const nodes = steps.flatMap(([verb, numbers]) => [el("small", {}, verb), ...numbers.map((one) => wrappingChip(topics[one]))]);
  const said = steps.map(([verb, numbers]) => `${verb.toLowerCase()} ${spelt({ topics: numbers }, topics)}`).join(" ");
  return { chips: el("span.chips", {}, nodes), said };
}
