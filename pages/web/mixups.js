// The commonest pairs on which two sources differ, each with its two guidelines and some of its sentences.
import { component, counted, el, fill, topicChip } from "./dom.js";
import { toolLink } from "./shares.js";

/**
 * @typedef {import("./shares.js").Send} Send
 * @typedef {{name: string, topic: object, guideline: string}} Side
 * @typedef {{count: number, link: import("./shares.js").Link, sides: Side[], examples: string[]}} Pair
 */

/** @param {Side} side */
const sideOf = ({ name, topic, guideline }) =>
  el("div", {}, el("bdi.muted", {}, name), topicChip(topic), guideline && el("p.muted", { dir: "auto" }, guideline));

/**
 * @param {Pair} pair
 * @param {Send} send
 */
const card = ({ count, link, sides, examples }, send) =>
  el(
    "section",
    {},
    el("header", {}, sides.map(sideOf), toolLink(link, send, counted(count, "sentence"))),
    examples.map((text) => el("blockquote", { dir: "auto" }, text)),
  );

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => ({
  /** @param {{pairs: Pair[]}} data */
  update({ pairs }) {
    fill(root, pairs.map((pair) => card(pair, send)));
  },
}));
