// Step 7: two topics whose labels deserve a look, and the way into the audit.
import { counted, el } from "../dom.js";
import { number, toolLink } from "../shares.js";
import { named, strong } from "./drawing.js";

/** @import {Send, Slide, Story, Suspects, Topic} from "./types.js" */

const OFFER =
  "The audit ranks the labels that are likeliest to be wrong, and a person decides. " +
  "A blind sample then measures the error rate.";

/**
 * @param {Topic} topic
 * @param {number[]} counts Its sentences in each tenth of a document.
 * @param {number} most
 */
function positions(topic, counts, most) {
  const bars = counts.map((count) => el("span", {}, count > 0 && number(count), el("i", { "--size": String(count / most) })));
  const said = `Sentences in each tenth of a document: ${counts.join(", ")}`;
  return [el("p", {}, "Sentences labelled ", named(topic)), el("div.columns", { "--topic": topic.colour, role: "img", "aria-label": said }, bars)];
}

/**
 * @param {Suspects} suspects
 * @param {Topic[]} two
 */
function evidence({ openings, likeOther, example }, [first, second]) {
  const found = [
    strong(`${number(likeOther)} of ${counted(openings, "first passage")}`),
    ...[" labelled ", named(first), likeOther === 1 ? " reads" : " read", " more like ", named(second)],
  ];
  if (!example) return [openings > 0 && el("p", {}, found, ": too few to suspect a habit."), el("p", {}, OFFER)];
  return [el("p", {}, found, ". The clearest begins:"), el("blockquote", { dir: "auto" }, el("span", {}, example))];
}

/**
 * @param {Story} story
 * @param {Send} send
 * @returns {Slide}
 */
export function habitSlide({ topics, suspects }, send) {
  const slide = {
    title: "Sometimes it is the labels that are wrong",
    papers: "the suspicion of Summary labels in its laptop reviews.",
    ours: "the audit, which checks labels in any corpus.",
    isOfCorpus: true,
  };
  if (!suspects) return { ...slide, lead: ["To compare two topics' labels, both need sentences."], picture: el("div") };
  const { pair, isPapers, habit, links, example } = suspects;
  const two = pair.map((topic) => topics[topic]);
  const most = Math.max(1, ...suspects.positions.flat());
  const ways = [
    example ? toolLink(links.openings, send, "Review the first sentences") : toolLink(links.overview, send, "Open the audit"),
    toolLink(links.pair, send, "See the evidence"),
  ];
  ways[0].classList.add("primary");
  return {
    ...slide,
    title: example ? slide.title : "Is it the model that is wrong, or the labels?",
    lead: [
      "The paper suspects that many introductions were labelled as summaries. ",
      ...(isPapers ? [habit && "Here, "] : ["Here we look at the pair with the most mistakes, ", named(two[0]), " and ", named(two[1]), ". "]),
      habit ?? "Such a habit puts a label in two distinct places of documents, and here neither is used so.",
      example && " A model learns such a habit, right or wrong.",
    ],
    picture: el(
      "div.habit",
      {},
      el(
        "div",
        {},
        two.flatMap((topic, side) => positions(topic, suspects.positions[side], most)),
        el("p.ends", {}, el("span", {}, "Start of a document"), el("span", {}, "End")),
      ),
      el("div.finding", {}, evidence(suspects, two), el("p.ways", {}, ways)),
    ),
  };
}
