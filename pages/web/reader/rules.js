// The browser's only copy of rules of reviewing: what an edit will make of a sentence, so that a key is painted at
// once. The engine's answer replaces it a moment later. tests/web/edit-cases.json holds both to the same results.

const UNLABELLED = -1;
const NO_SENTIMENT = -1;
export const SET_ASIDE = "set aside";

/** @typedef {[first: number, topic: number]} Run */
/**
 * Without `topics` the sentence is unlabelled. An empty list says that it has no topic.
 * @typedef {{topics?: number[], sentiments?: number[], runs?: Run[]}} Annotation
 */
/** @typedef {Annotation & {reviewer: string, action: string, isWhole?: true, overrules?: true}} Decision */
/** @typedef {[reviewer: string, text: string, id?: number | null]} Comment */
/**
 * @typedef {object} State
 * @property {number[]} [topics] The main one first.
 * @property {number[]} [sentiments] One for each topic, if any has one.
 * @property {string} status
 * @property {Run[]} [runs]
 * @property {Annotation} [proposed] A prediction that nobody has confirmed.
 * @property {Decision[]} [decisions] Those that stand, oldest first.
 * @property {Comment[]} [comments]
 * @property {true} [isWhole] A reviewer has said that it is on one topic.
 * @property {true} [isDone] This queue asks nothing more of the reviewer.
 */
/** @typedef {{state: State, imported: State, words: string[], votes?: [string, Annotation][]}} Sentence */
/** @typedef {{action: string, topic?: number | null, annotation?: Annotation, runs?: Run[], comment?: string, amends?: number}} Edit */
/** @typedef {{reviewer: string, origin: string, isBlind: boolean}} Place */

/** @param {Annotation | undefined} annotation */
export const mainOf = (annotation) => annotation?.topics?.[0] ?? UNLABELLED;

/**
 * What Keep would confirm.
 * @param {State} state
 * @returns {Annotation | undefined}
 */
export const toKeep = (state) => (state.topics ? state : state.proposed);

/** @type {(annotation: Annotation | undefined, topic: number) => number} */
const sentimentOf = (annotation, topic) =>
  annotation?.sentiments?.[annotation.topics?.indexOf(topic) ?? -1] ?? NO_SENTIMENT;

/**
 * Each topic has the sentiment of the first of `sources` that gives it one.
 * @param {number[] | undefined} topics
 * @param {(Annotation | undefined)[]} sources
 * @returns {Annotation}
 */
function withSentiments(topics, sources) {
  const isGiven = (/** @type {number} */ sentiment) => sentiment !== NO_SENTIMENT;
  const found = topics?.map((topic) => sources.map((one) => sentimentOf(one, topic)).find(isGiven) ?? NO_SENTIMENT);
  return { topics, sentiments: found?.some(isGiven) ? found : undefined };
}

/** @type {(a: Annotation, b: Annotation) => boolean} */
const sameTopics = (a, b) =>
  a.topics?.length === b.topics?.length && (a.topics ?? []).every((topic) => b.topics?.includes(topic));

/** As the engine's `DISAGREEMENT`, turned round. @type {(a: Annotation, b: Annotation) => boolean} */
const agree = (a, b) =>
  sameTopics(a, b) &&
  (a.topics ?? []).every((topic) => {
    const both = [sentimentOf(a, topic), sentimentOf(b, topic)];
    return both[0] === both[1] || both.includes(NO_SENTIMENT);
  });

/** As the engine's `RELABELLING`, turned round. @type {(a: Annotation, b: Annotation) => boolean} */
const sameLabel = (a, b) =>
  sameTopics(a, b) &&
  mainOf(a) === mainOf(b) &&
  (a.topics ?? []).every((topic) => sentimentOf(a, topic) === sentimentOf(b, topic));

/** @type {(a: Annotation, b: Annotation) => boolean} */
const sameRuns = (a, b) => JSON.stringify(a.runs) === JSON.stringify(b.runs);

/**
 * @param {Sentence} sentence
 * @param {Edit} edit
 * @param {Place} place
 * @returns {State}
 */
export function preview(sentence, edit, place) {
  const { state } = sentence;
  if (edit.action === "comment") return commented(state, edit, place);
  // A lead's doubt or withdrawal decides nothing. Only the engine knows what comes back if it takes a ruling away.
  if (place.origin === "adjudication" && edit.action === "clear") return state;
  if (place.origin === "adjudication" && edit.action === "unsure") {
    const decisions = [...(state.decisions ?? []), { ...decided(sentence, edit, place), reviewer: place.reviewer }];
    return { ...state, ...resolve(sentence.imported, decisions), decisions };
  }
  const overrules = place.origin === "adjudication" || place.origin === "sample";
  const decisions = overrules ? [] : (state.decisions ?? []).filter(({ reviewer }) => reviewer !== place.reviewer);
  if (edit.action !== "clear")
    decisions.push({ ...decided(sentence, edit, place), reviewer: place.reviewer, overrules: overrules || undefined });
  const resolved = resolve(sentence.imported, decisions);
  return {
    ...resolved,
    decisions: decisions.length ? decisions : undefined,
    comments: state.comments,
    isWhole: (!resolved.runs && decisions.some(({ isWhole }) => isWhole)) || undefined,
    isDone: isDone(resolved.status, sentence, edit, place) || undefined,
  };
}

/**
 * @param {State} state
 * @param {Edit} edit
 * @param {Place} place
 * @returns {State}
 */
function commented(state, { comment, amends }, { reviewer }) {
  const comments = (state.comments ?? []).filter(([, , id]) => amends === undefined || id !== amends);
  if (comment) comments.push([reviewer, comment]);
  return { ...state, comments: comments.length ? comments : undefined };
}

/**
 * @param {Sentence} sentence
 * @param {Edit} edit
 * @param {Place} place
 * @returns {Omit<Decision, "reviewer">}
 */
function decided({ state, words }, { action, topic, annotation, runs: asked }, { isBlind }) {
  const current = { topics: state.topics, sentiments: state.sentiments };
  if (asked) {
    const kept = asked.some(([, one]) => state.topics?.includes(one)) ? current : { topics: [mainTopic(words, asked)] };
    const isSplit = asked.some(([, one]) => one !== mainOf(kept) && one !== UNLABELLED);
    return { action: "label", ...kept, runs: isSplit ? asked : undefined, isWhole: asked.length === 1 || undefined };
  }
  const runs = "proposed" in state ? undefined : state.runs;
  if (action === "unsure" || action === "aside")
    return { action, ...(isBlind ? {} : current), runs, isWhole: state.isWhole };
  const source = annotation ?? toKeep(state);
  const chosen = withSentiments(typeof topic === "number" ? [topic] : source?.topics, [source]);
  const dropsRuns =
    state.runs && !sameTopics(chosen, state) && !state.runs.some(([, one]) => chosen.topics?.includes(one));
  return dropsRuns ? { action, ...chosen, isWhole: true } : { action, ...chosen, runs, isWhole: state.isWhole };
}

/**
 * The topic that covers most words. A tie goes to the first.
 * @param {string[]} words
 * @param {Run[]} runs
 */
function mainTopic(words, runs) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  runs.forEach(([first, topic], at) => {
    const text = words.slice(first, runs[at + 1]?.[0]).join("");
    if (topic !== UNLABELLED) counts.set(topic, (counts.get(topic) ?? 0) + (text.match(/\S+/g)?.length ?? 0));
  });
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? UNLABELLED;
}

/**
 * As `resolve` of the engine's store.
 * @param {State} imported
 * @param {Decision[]} decisions
 * @returns {State}
 */
function resolve(imported, decisions) {
  /** @type {(annotation: Annotation, status: string) => State} */
  const under = ({ topics, sentiments, runs }, status) => ({ topics, sentiments, runs, status });
  const firm = decisions.filter(({ action }) => action === "label" || action === "aside");
  const last = firm.at(-1);
  if (last && firm.every(({ action }) => action === "aside")) return { ...imported, ...under(last, SET_ASIDE) };
  if (last && firm.every((a) => a.action === "label" && firm.every((b) => agree(a, b) && sameRuns(a, b)))) {
    const agreed = { ...withSentiments(last.topics, firm), runs: last.runs };
    const isKept = (sameLabel(agreed, imported) && sameRuns(agreed, imported)) || sameLabel(agreed, imported.proposed ?? {});
    return under(agreed, isKept && imported.status !== "changed" ? "confirmed" : "changed");
  }
  if (last) return { ...imported, ...under(firm.find((one) => one.overrules) ?? imported, "conflict") };
  const doubt = decisions.at(-1);
  return doubt ? { ...imported, ...under(doubt, "unsure") } : imported;
}

/**
 * @param {string} status
 * @param {Sentence} sentence
 * @param {Edit} edit
 * @param {Place} place
 */
function isDone(status, { votes = [] }, { action }, { origin }) {
  const isSplit = votes.some(([, a]) => votes.some(([, b]) => !agree(a, b)));
  if (origin === "assigned" || origin === "blind") return action !== "clear";
  if (origin === "adjudication") return ["confirmed", "changed", SET_ASIDE].includes(status) || (status !== "conflict" && !isSplit);
  return status !== "unreviewed" && status !== "predicted";
}
