// What other sources say of a sentence, each as a button that takes its word.
import { el } from "../dom.js";
import { annotationChips } from "./annotations.js";
import { agree } from "./rules.js";

/** @typedef {import("./rules.js").Annotation} Annotation */
/** @typedef {{name: string, said: Annotation, taken: Annotation}} Side */

export const SIDE_KEYS = ["<", ">"];

/**
 * @param {(Side | null)[]} sides One for each of the keys.
 * @param {Annotation} gold
 * @param {import("./annotations.js").Topic[]} topics
 * @param {(side: number) => void} take
 */
export function sidesLine(sides, gold, topics, take) {
  const buttons = sides.map((side, at) => {
    if (!side) return null;
    const looks = { tabIndex: -1, title: `Take what ${side.name} says`, onclick: () => take(at) };
    const parts = [el("kbd", {}, SIDE_KEYS[at]), el("bdi", {}, side.name), ...annotationChips(side.said, topics)];
    return el(agree(side.said, gold) ? "button.side" : "button.side.other", looks, parts);
  });
  return el("div.sides", {}, buttons);
}
