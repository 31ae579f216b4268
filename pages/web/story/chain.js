// Step 4: the transitions, and the passage under both decoders with each topic's probability.
import { breakable } from "../reader/names.js";
import { counted, el } from "../dom.js";
import { percent } from "../shares.js";
import { strong, svg } from "./drawing.js";
import { bandRow, eachWord, staff, wordRow } from "./staff.js";

/** @import {Slide, Story} from "./types.js" */

/**
 * One word's piece of every curve. It meets its neighbours' pieces half-way.
 * @param {Story} story
 * @param {number} at
 */
function curves({ topics, passage: { leading, probabilities } }, at) {
  const pieces = probabilities.map((row, place) => {
    const [before, here, after] = [row[at - 1] ?? row[at], row[at], row[at + 1] ?? row[at]].map((one) => 1 - one);
    const [d, { colour }] = [`M0 ${(before + here) / 2}L.5 ${here}L1 ${(here + after) / 2}`, topics[leading[place]]];
    return [svg("path.area", { d: `${d}V1H0Z`, fill: colour }), svg("path.edge", { d, stroke: colour })];
  });
  const title = leading.map((topic, place) => `${topics[topic].name}: ${percent(probabilities[place][at])}`).join("\n");
  const drawing = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, ...pieces.reverse().flat());
  return el("span.curves", { title }, drawing);
}

/** @param {Story} story */
function transitionTable({ topics, passage: { leading, transitions } }) {
  const letter = (/** @type {number} */ place) =>
    el("span.letter", { "--topic": topics[leading[place]].colour }, "ABCD"[place]);
  const rows = transitions.map((row, from) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("div", {}, letter(from), el("span.name", { dir: "auto", title: topics[leading[from]].name }, breakable(topics[leading[from]].name)))),
      row.map((share, to) => el(from === to ? "td.stay" : "td", {}, share < 0.0005 ? "<0.1" : (100 * share).toFixed(1))),
    ),
  );
  const names = leading.map((topic, to) => el("th", { scope: "col", "aria-label": topics[topic].name }, letter(to)));
  return el(
    "table.transitions",
    {},
    el("caption", {}, strong("Transitions"), el("br"), "The next word's topic, in per cent"),
    el("tr", {}, el("th.muted", { scope: "col" }, "From ↓ to →"), names),
    rows,
  );
}

/**
 * @param {Story} story
 * @returns {Slide}
 */
export function chainSlide(story) {
  const { topics, passage } = story;
  const { words, viterbi, posterior, changes, aloneChanges, stayShare } = passage;
  const differing = viterbi.filter((topic, at) => topic !== posterior[0][at]).length;
  const rows = [
    eachWord((at) => curves(story, at), "Probability"),
    wordRow(words),
    bandRow(topics, posterior[0], "Posterior"),
    bandRow(topics, viterbi, "Viterbi"),
  ];
  const decoders = el(
    "p.aside",
    {},
    ...[strong("Posterior"), " gives each word its likeliest topic, in the light of all the others. "],
    ...[strong("Viterbi"), " finds the likeliest path as a whole. "],
    differing ? `Here they differ on ${counted(differing, "word")}.` : "Here they agree on every word.",
  );
  return {
    title: "Then make a change of topic cost something",
    lead: [
      ...["In training, ", strong(percent(stayShare)), " of words keep the topic of the word before. "],
      "A hidden Markov model (HMM) sets that against the weights, and changes topic only where the words make it worthwhile: ",
      strong(counted(changes[0], "change")),
      changes[0] === aloneChanges ? ", as before." : ` in place of ${aloneChanges}.`,
    ],
    picture: el("div.chain", {}, el("div", {}, transitionTable(story), decoders), staff(words, [0, words.length], 96, rows)),
    papers: "its main idea, MaxEnt's weights inside an HMM, and both decoders.",
    ours: "the curves.",
  };
}
