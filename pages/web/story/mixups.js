// Step 6: the most confused pairs of topics, against the overlap of their vocabularies.
import { counted, el } from "../dom.js";
import { percent } from "../shares.js";
import { axis, named, strong, svg } from "./drawing.js";

/** @import {Mixups, Slide, Story} from "./types.js" */

const LISTED = 5;
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [640, 370, 52, 48, 316];
const PERCENTS = [0, 1, 5, 10, 20, 30, 50, 75, 100];

/**
 * Most pairs are seldom confused, and a linear scale would press them flat.
 * @param {number} most In per cent.
 */
function rootAxis(most) {
  const end = PERCENTS.find((tick) => tick >= Math.max(most, 1)) ?? 100;
  return {
    ticks: PERCENTS.filter((tick) => tick <= end),
    at: (/** @type {number} */ value) => BOTTOM + (TOP - BOTTOM) * Math.sqrt(value / end),
  };
}

/**
 * @param {Story} story
 * @param {number} listed How many of the first pairs carry their number.
 */
function scatter({ topics, mixups: { pairs, thirds } }, listed) {
  const x = axis(pairs.length ? pairs.map((pair) => pair.pvo) : [0], LEFT, WIDTH - 24);
  const y = rootAxis(100 * (pairs[0]?.rate ?? 0));
  const dots = pairs.map(({ topics: two, pvo, rate }, at) => {
    const [cx, cy] = [x.at(pvo), y.at(100 * rate)];
    const title = svg("title", {}, `${two.map((topic) => topics[topic].name).join(" and ")}: ${percent(rate)}`);
    if (at >= listed) return svg("circle.dot", { cx, cy, r: 4.5 }, title);
    return svg("g.listed", {}, title, svg("circle", { cx, cy, r: 12 }), svg("text", { x: cx, y: cy }, String(at + 1)));
  });
  return svg(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Each pair of topics, by its overlap and its confusion" },
    svg("text", { x: 0, y: 16 }, "↑ Sentences mistaken for the other topic (square-root scale)"),
    ...y.ticks.flatMap((tick) => [
      svg("line.grid", { x1: LEFT, x2: WIDTH - 24, y1: y.at(tick), y2: y.at(tick) }),
      svg("text.y", { x: LEFT - 12, y: y.at(tick) }, `${tick}%`),
    ]),
    ...x.ticks.map((tick) => svg("text.x", { x: x.at(tick), y: BOTTOM + 24 }, `${tick}%`)),
    svg("text.x", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 6 }, "Words that the two topics share (PVO) →"),
    ...dots.slice(listed),
    ...thirds.map(({ low, high, rate }) =>
      svg("line.mean", { x1: x.at(low), x2: x.at(high), y1: y.at(100 * rate), y2: y.at(100 * rate) }),
    ),
    ...dots.slice(0, listed).reverse(),
  );
}

/** @param {Mixups} mixups */
function finding({ pairs, thirds, correlation }) {
  if (pairs[0]?.rate === 0) return ["Here the model confuses no two topics, so there is nothing to foretell."];
  if (correlation === null) return ["Here there are too few pairs, or they are too alike, to test that."];
  return [
    ...["Here, the pairs that share most have ", strong(percent(thirds[2].rate))],
    ...[" of their sentences mixed up, and those that share least ", strong(percent(thirds[0].rate))],
    ` (rank correlation ${correlation.toFixed(2)}).`,
  ];
}

/**
 * @param {Story} story
 * @returns {Slide}
 */
export function mixupsSlide(story) {
  const { topics, mixups } = story;
  const listed = mixups.pairs.slice(0, LISTED).filter((pair) => pair.rate > 0);
  const rows = listed.map(({ topics: [first, second], pvo, rate }, at) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("div", {}, el("i", {}, at + 1), el("span", {}, named(topics[first]), " ", named(topics[second])))),
      el("td", {}, strong(percent(rate))),
      el("td", {}, `${pvo.toFixed(0)}%`),
    ),
  );
  const head = el("tr", {}, ["The most confused pairs", "Mistaken", "Shared"].map((name) => el("th", { scope: "col" }, name)));
  const leftOut = mixups.leftOut > 0 && `The ${counted(mixups.leftOut, "smallest topic")} ${mixups.leftOut > 1 ? "are" : "is"} left out.`;
  const means = mixups.thirds.length > 0 && "The three lines are the means of the lowest, middle and highest third by shared words. ";
  const key = el("p.aside", {}, "Each dot is a pair of topics. ", means, leftOut);
  const doubt = mixups.correlation === null ? "Do shared words foretell confusion?" : "Here, shared words say little about confusion";
  return {
    title: mixups.isForetold ? "Topics that share their words get confused" : doubt,
    lead: ["The share of words that two topics have in common (PVO) should foretell mistakes, before any training. ", ...finding(mixups)],
    picture: el("div.mixups", {}, el("div", {}, rows.length > 0 && el("table", {}, head, rows), key), scatter(story, listed.length)),
    papers: "PVO, as a sign of topics that are hard to separate.",
    ours: "this test of it, on sentences that the model never saw.",
    isOfCorpus: true,
  };
}
