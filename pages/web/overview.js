// The Overview of Audit. Every count of suspects is a link to its sentences.
import { component, counted, el, fill, reviewLink, topicChip } from "./dom.js";
import { interval, intervalBar, number, percent, toolLink } from "./shares.js";

/**
 * @typedef {import("./shares.js").Link} Link
 * @typedef {import("./shares.js").Share} Share
 * @typedef {import("./shares.js").Send} Send
 * @typedef {{text: string, link: string, place: object}} Example
 * @typedef {{rate: number, wrong: number, answered: number, low: number, high: number}} Estimate
 * @typedef {{topic: number, suggested: number, suspects: number, link: Link}} Pair
 * @typedef {object} Data
 * @property {{name: string, colour: string}[]} topics
 * @property {string} confidence
 * @property {string} verdict
 * @property {Share & {changed: number, reviewedLink: Link}} total
 * @property {{link: Link, estimates: {current: Estimate, imported: Estimate} | null}} sample
 * @property {{title: string, link: Link, outlook: string}} step
 * @property {(Share & Pair & {example: Example})[]} worst
 * @property {{topic: number, link: Link}[]} tooRare
 * @property {(Pair & {example: Example})[]} pairs
 * @property {(Pair & {sentence: string, evidence: Link})[]} habits
 * @property {number[]} otherHabits
 * @property {Link | null} sentiments
 * @property {{kind: "wrong" | "extra" | "missing", suspects: number, link: Link}[]} kinds Empty with one topic a sentence.
 * @property {{count: number, example: Example, labels: number[][], link: Link} | null} twins
 * @property {{rows: (Share & {column: string})[], count: number, link: Link, within: string | null, compared: string[]}} slices
 */

/**
 * @param {string} kind
 * @param {string} title
 * @param {unknown[]} children
 */
const card = (kind, title, ...children) => el(`section.${kind}`, {}, el("h2", {}, title), ...children);

/** @param {unknown[]} children */
const line = (...children) => el("p", {}, ...children);

/** @param {unknown[]} children */
const aside = (...children) => el("p.muted", {}, ...children);

/**
 * @param {Example} example
 * @param {Send} send
 */
const quoted = (example, send) =>
  el("p.example", { dir: "auto", title: example.text }, reviewLink(example, send, `“${example.text}”`));

/** @typedef {(data: Data, send: Send) => HTMLElement | false} Card False if it has nothing to say. */

/** @type {Card} */
function suspects({ total, sentiments }, send) {
  const reviewed = total.reviewed
    ? [toolLink(total.reviewedLink, send, `${number(total.reviewed)} reviewed`), `, ${number(total.changed)} of them changed.`]
    : "None is reviewed yet.";
  return card(
    "headline",
    "Likely errors",
    line(el("b", {}, toolLink(total.link, send, number(total.suspects))), ` of ${number(total.sentences)}, or ${percent(total.share)}`),
    line(total.suspects ? reviewed : "The audit doubts none."),
    aside("A model's opinion, and not an error rate."),
    sentiments && line(toolLink(sentiments, send, "Check the sentiments"), " too: they are not counted here."),
  );
}

/** @type {Card} */
function sample({ sample: { link, estimates }, confidence }, send) {
  const title = "Error rate, by the blind sample";
  if (!estimates) {
    const way = line(toolLink(link, send, "Label a blind sample"), " to measure it.");
    return card("headline", title, line(el("b.muted", {}, "Not known yet")), way, aside("Nothing else here says how many labels are wrong."));
  }
  const { current, imported } = estimates;
  return card(
    "headline",
    title,
    line(el("b", {}, percent(current.rate)), ` wrong: ${number(current.wrong)} of ${number(current.answered)}`),
    line(`${confidence} interval: ${interval(current)}. `, toolLink(link, send, "Label more")),
    aside(`As imported: ${percent(imported.rate)}, ${interval(imported)}.`),
  );
}

/** @type {Card} */
function nextStep({ step }, send) {
  return card("headline.step", "Best next step", el("p.go", {}, toolLink(step.link, send, `${step.title}\u00a0→`)), line(step.outlook));
}

/** @type {Card} */
function worstTopics({ worst, topics, tooRare }, send) {
  const end = Math.max(...worst.map((one) => one.high));
  const rows = worst.map((one) => {
    const figure = toolLink(one.link, send, el("b", {}, percent(one.share)), ` ${number(one.suspects)} of ${number(one.sentences)}`);
    const example = el("div.doubted", {}, quoted(one.example, send), el("span.muted", {}, `may be ${topics[one.suggested]?.name ?? "extra"}`));
    return el("li", {}, el("div.topic-row", {}, topicChip(topics[one.topic]), intervalBar(one, end), figure), example);
  });
  const names = tooRare.map(({ topic }) => topics[topic].name).join(", ");
  const rare = tooRare.flatMap(({ topic, link }, at) => [at ? ", " : "", toolLink(link, send, topics[topic].name)]);
  return card(
    "list",
    "Topics with the most likely errors",
    rows.length ? el("ol", {}, rows) : aside("None."),
    names && el("p.muted.clipped", { title: names }, "Too rare to judge: ", rare, "."),
  );
}

/** @type {Card} */
function confusedPairs({ pairs, topics, kinds }, send) {
  const rows = pairs.map((one) => {
    const [first, second] = [one.topic, one.suggested].filter((topic) => topic >= 0).map((topic) => topicChip(topics[topic]));
    const doubt = second ? "may be" : `may be ${one.topic < 0 ? "missing" : "extra"}`;
    const names = [first, el("span.muted", {}, doubt), second];
    const figure = toolLink(one.link, send, el("b", {}, number(one.suspects)), one.suspects === 1 ? " label" : " labels");
    return el("li", {}, el("div.pair-row", {}, names, figure), quoted(one.example, send));
  });
  return card("list", kinds.length ? "Commonest doubts" : "Most confused pairs", rows.length ? el("ol", {}, rows) : aside("None."));
}

const KINDS = { wrong: "a wrong topic", extra: "a topic too many", missing: "a topic missing" };

/** @type {Card} */
function kindsOfError({ kinds }, send) {
  const rows = kinds.filter((one) => one.suspects).map((one) => line(toolLink(one.link, send, el("b", {}, counted(one.suspects, "sentence"))), ` may have ${KINDS[one.kind]}.`));
  return rows.length > 0 && card("note", "Kinds of error", rows);
}

/** @type {Card} */
function habit({ habits: [found], otherHabits, topics }, send) {
  if (!found) return false;
  const figure = toolLink(found.link, send, el("b", {}, counted(found.suspects, "sentence")));
  return card(
    "note",
    "A habit in the labelling",
    line(
      `${found.sentence} `,
      figure,
      ` read${found.suspects === 1 ? "s" : ""} like ${topics[found.suggested].name}. `,
      toolLink(found.evidence, send, "See the evidence"),
    ),
    otherHabits.length > 0 && aside(`Also: ${otherHabits.map((topic) => topics[topic].name).join(", ")}.`),
  );
}

/** @type {Card} */
function twins({ twins: found, topics }, send) {
  const title = "Same words, different labels";
  if (!found) return false;
  const figure = toolLink(found.link, send, el("b", {}, counted(found.count, "sentence")));
  const [own, other] = found.labels.map((set) => (set.length ? set.map((topic) => topicChip(topics[topic])) : "No topic"));
  return card(
    "note",
    title,
    line(figure, ` ${found.count === 1 ? "has" : "have"} a near-duplicate with another label, such as:`),
    quoted(found.example, send),
    el("div.pair-row", {}, own, el("span.muted", {}, found.labels.flat().length > 2 ? "against" : "and"), other),
  );
}

/** @type {Card} */
function slices({ slices: { rows, count, link, within, compared } }, send) {
  const flagged = rows.map((one) =>
    line(`${one.column} `, toolLink(one.link, send, el("b", {}, one.value), `: ${percent(one.share)}`), ` likely errors, against ${percent(one.expected)} expected.`),
  );
  const columns = compared.length > 6 ? `any of ${number(compared.length)} columns` : compared.join(" or ");
  if (!compared.length && !within) return false;
  return card(
    "note",
    within ? "The rest of the corpus" : "Parts of the corpus that stand out",
    flagged.length ? flagged : aside(within ? `These figures are of ${within} alone.` : `None, by ${columns}.`),
    line(toolLink(link, send, count > rows.length ? `See all ${number(count)}` : "See the breakdown")),
  );
}

const CARDS = [suspects, sample, nextStep, worstTopics, confusedPairs];
const NOTES = [habit, kindsOfError, twins, slices];

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => {
  let drawn = "";
  return {
    /** @param {Data} data */
    update(data) {
      if (drawn === (drawn = JSON.stringify(data))) return; // a link keeps the focus through a rerun
      const [cards, notes] = [CARDS, NOTES].map((some) => some.map((draw) => draw(data, send)));
      fill(root, el("div.overview", {}, el("p.verdict", {}, data.verdict), cards, el("div.notes", {}, notes)));
    },
  };
});
