// Steps 1 to 3: a sentence's one label, its words' weights, and each word on its own.
import { counted, el, topicChip } from "../dom.js";
import { named, strong } from "./drawing.js";
import { bandRow, eachWord, staff, wordRow } from "./staff.js";

/** @import {Slide, Story} from "./types.js" */

const LEGEND_TOPICS = 17;

/**
 * @param {Story} story
 * @returns {Slide}
 */
export function labelSlide({ topics, passage }) {
  const { words, focus, label, posterior, isCut } = passage;
  const one = label < 0 ? passage.sentenceTopic : label;
  const runs = posterior[0].slice(...focus).filter((topic, at, path) => topic !== path[at - 1]);
  const seen =
    runs.length === 1
      ? ["The paper's model labels every word, and here keeps to ", named(topics[runs[0]]), " throughout."]
      : [
          ...["The paper's model learns from sentence labels alone, yet sees it turn from ", named(topics[runs[0]])],
          ...[" to ", named(topics[runs[1]]), runs.length > 2 ? `, and ${counted(runs.length - 2, "time")} more.` : "."],
        ];
  const longest = Math.max(76, words.slice(...focus).join(" ").length / 2); // two lines, however small
  /** @type {(name: string, path: number[]) => HTMLElement[]} */
  const reading = (name, path) => [
    el("p", {}, name),
    staff(words, focus, longest, [wordRow(words, topics, path), bandRow(topics, path)]),
  ];
  const whole = reading(label < 0 ? "As a whole" : passage.hasMore ? "Its main topic" : "Its label", Array(words.length).fill(one));
  return {
    title: passage.hasMore ? "The paper gives a sentence one label, but it may cover two topics" : "A sentence has one label, but may cover two topics",
    lead: [
      isCut ? "This is part of a long sentence. It " : "This sentence ",
      ...[label < 0 ? "has no label; as a whole it would get " : passage.hasMore ? "has the main topic " : "is labelled ", named(topics[one]), ". "],
      ...seen,
      " How does it do that?",
    ],
    picture: el("div.opening", {}, whole, reading("Word by word", posterior[0])),
    papers: "the model, ME+HMM.",
    ours: "its code, and these pictures.",
  };
}

/**
 * @param {Story} story
 * @returns {Slide}
 */
export function weightsSlide({ topics, passage: { words, focus, pair, leads, topWords } }) {
  const sides = pair.map((topic) => topics[topic]);
  const own = leads.slice(...focus).map((lead) => lead ?? 0);
  const pulls = [Math.max(0, ...own), Math.max(0, ...own.map((lead) => -lead))];
  const signs = [1, -1];
  const bars = sides.map((topic, side) =>
    eachWord((at) => {
      const pull = Math.max(0, signs[side] * (leads[at] ?? 0));
      const size = pull / (Math.max(...pulls) || 1);
      const bar = el("i", { "--topic": topic.colour, "--size": String(size) }, size >= 0.4 && pull.toFixed(1));
      return el(side ? "span.pull.down" : "span.pull", {}, pull > 0 && bar);
    }),
  );
  const hardest = sides.map((topic, side) => {
    if (!pulls[side]) return ["no word favours ", named(topic)];
    return [strong(`“${words[focus[0] + own.indexOf(signs[side] * pulls[side])].trim()}”`), " pulls hardest towards ", named(topic)];
  });
  const lists = sides.map((topic, side) =>
    el(
      "p",
      {},
      el("span", {}, side ? "▼ " : "▲ ", named(topic)),
      el("span.muted", { dir: "auto" }, `Its strongest words anywhere: ${topWords[side].map(([word]) => word).join(", ") || "none"}`),
    ),
  );
  return {
    title: "First, learn what each word says about each topic",
    lead: [
      "A classifier, MaxEnt, gives every word a weight for every topic. Here ",
      ...[...hardest[0], ", and ", ...hardest[1]],
      ". A bar shows by how much a word favours one of the two.",
    ],
    picture: el("div.weights", {}, lists[0], staff(words, focus, 118, [bars[0], wordRow(words), bars[1]]), lists[1]),
    papers: "MaxEnt, which is logistic regression.",
    ours: "scaling its weights to one occurrence of a word.",
  };
}

/**
 * @param {Story} story
 * @returns {Slide}
 */
export function aloneSlide({ topics, passage: { words, focus, alone, aloneChanges, changes } }) {
  const used = [...new Set(alone)].filter((topic) => topic >= 0);
  const unseen = alone.filter((topic) => topic < 0).length;
  const isConfetti = aloneChanges > 2 * changes[0] + 1;
  const more = used.length - LEGEND_TOPICS;
  const legend = used.slice(0, LEGEND_TOPICS).map((topic) => topicChip(topics[topic]));
  return {
    title: isConfetti ? "Each word on its own gives confetti" : "Now let each word choose on its own",
    lead: [
      `Give each word${focus[1] - focus[0] < words.length ? ", here and in the sentences nearby," : ""} the topic for which it weighs most. `,
      ...["The topic changes ", strong(counted(aloneChanges, "time")), ` in ${counted(words.length, "word")} and marks`],
      used.length > 1 ? `, among ${used.length} topics. ` : ". ",
      isConfetti ? "Nobody writes like that: a word needs its neighbours." : "No word has looked at its neighbours yet.",
    ],
    picture: el(
      "div.confetti",
      {},
      staff(words, [0, words.length], 68, [wordRow(words, topics, alone)]),
      el(
        "p.legend",
        {},
        legend,
        more > 0 && el("span.muted", {}, `and ${more} more`),
        unseen > 0 && el("span.muted", {}, `No colour: ${counted(unseen, "word")} not seen in training`),
      ),
    ),
    papers: "the weights.",
    ours: "this experiment, to show what they lack.",
  };
}
