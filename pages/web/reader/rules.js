// The browser's only copy of rules of reviewing: what an edit will make of a sentence, so that a key is painted at
// once. The engine's answer replaces it a moment later. tests/web/edit-cases.json holds both to the same results.

const UNLABELLED = -1;
export const NO_SENTIMENT = -1;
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
/** @typedef {{add?: number[], remove?: number[], main?: number, sentiment?: [topic: number, sentiment: number]}} Amendment */
/** @typedef {{action: string, topic?: number | null, annotation?: Annotation, amendment?: Amendment, runs?: Run[], comment?: string, amends?: number}} Edit */
/** @typedef {{reviewer: string, origin: string, isBlind: boolean, allowsSeveral?: boolean}} Place */

/** @param {Annotation | undefined} annotation */
export const mainOf = (annotation) => annotation?.topics?.[0] ?? UNLABELLED;

/**
 * What Keep would confirm.
 * @param {State} state
 * @returns {Annotation | undefined}
 */
export const toKeep = (state) => (state.topics ? state : state.proposed);

/** @type {(annotation: Annotation | undefined, topic: number) => number} */
export const sentimentOf = (annotation, topic) =>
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
export const sameTopics = (a, b) =>
  a.topics?.length === b.topics?.length && (a.topics ?? []).every((topic) => b.topics?.includes(topic));

/**
 * The topics of `a` that `b` lacks.
 * @type {(a: Annotation, b: Annotation) => number[]}
 */
export const beyond = (a, b) => (a.topics ?? []).filter((topic) => !b.topics?.includes(topic));

/**
 * Where one topic has gone and one has come, a function that gives the second for the first.
 * @type {(before: Annotation, after: Annotation) => (topic: number) => number}
 */
function swapped(before, after) {
  const [gone, come] = [beyond(before, after), beyond(after, before)];
  return (topic) => (gone.length === 1 && come.length === 1 && topic === gone[0] ? come[0] : topic);
}

/** As the engine's `retopicked`. @type {(before: Annotation, wanted: number[]) => Annotation} */
function retopicked(before, wanted) {
  const topics = [...new Set(wanted)];
  return withSentiments(topics, [{ ...before, topics: before.topics?.map(swapped(before, { topics })) }]);
}

/** As the engine's `amended`. @type {(before: Annotation, amendment: Amendment) => Annotation} */
function amended(before, { add = [], remove = [], main, sentiment }) {
  const instead = add.length === 1 && remove.length === 1 ? add : [];
  const topics = [...(before.topics ?? []).flatMap((topic) => (remove.includes(topic) ? instead : topic)), ...add];
  const after = retopicked(before, main !== undefined && topics.includes(main) ? [main, ...topics] : topics);
  const sentiments = after.topics?.map((one) => (one === sentiment?.[0] ? sentiment[1] : sentimentOf(after, one)));
  return withSentiments(after.topics, [{ ...after, sentiments }]);
}

/**
 * As the engine's `Suspicion.mended`: the topics of `own` after the edit that leads from `judged` to `advised`.
 * A sentence that is as advised stays so. Otherwise there are none if there is no edit, or it no longer applies.
 * @type {(own: Annotation, judged?: number[], advised?: number[]) => number[] | undefined}
 */
export function mended(own, judged, advised) {
  if (!judged || !advised) return undefined;
  const [before, after] = [{ topics: judged }, { topics: advised }];
  if (sameTopics(own, after)) return own.topics;
  const [remove, add] = [beyond(before, after), beyond(after, before)];
  const has = (/** @type {number} */ topic) => own.topics?.includes(topic);
  const applies = !sameTopics(before, after) && remove.every(has) && !add.some(has);
  return applies ? amended(own, { add, remove }).topics : undefined;
}

/** Spans that only repeat the main topic are not shown. @type {(runs: Run[] | undefined, under: Annotation) => Run[] | undefined} */
const shownRuns = (runs, under) => (runs?.some(([, one]) => one !== mainOf(under) && one !== UNLABELLED) ? runs : undefined);

/** As the engine's `spans_within`. @type {(before: State, after: Annotation) => Omit<Decision, "reviewer" | "action">} */
function withinSet(before, after) {
  const { runs, isWhole } = before;
  const isSeveral = (after.topics?.length ?? 0) > 1;
  const stays = (/** @type {number} */ topic) => topic === UNLABELLED || after.topics?.includes(topic);
  if (!runs || runs.every(([, topic]) => stays(topic))) return { ...after, runs, isWhole: isSeveral ? undefined : isWhole };
  const swap = swapped(before, after);
  /** @type {Run[]} */
  const moved = runs.map(([first, topic]) => [first, isSeveral && stays(swap(topic)) ? swap(topic) : UNLABELLED]);
  const left = moved.filter(([, topic], at) => topic !== moved[at - 1]?.[1]);
  return { ...after, runs: shownRuns(left, after), isWhole: left.every(([, one]) => one === UNLABELLED) || undefined };
}

/** As the engine's `under_spans`. @type {(before: State, runs: Run[], words: string[]) => Annotation} */
function underRuns(before, runs, words) {
  const named = runs.map(([, topic]) => topic).filter((topic) => topic !== UNLABELLED);
  if (!before.topics?.length) return retopicked({}, [mainTopic(words, runs), ...named]);
  if (runs.length === 1 && !before.topics.includes(named[0])) return retopicked(before, named);
  const stays = (/** @type {number} */ topic) => named.includes(topic) || !before.runs?.some(([, one]) => one === topic);
  return retopicked(before, [...before.topics.filter(stays), ...named]);
}

/** As the engine's `DISAGREEMENT`, turned round. @type {(a: Annotation, b: Annotation) => boolean} */
export const agree = (a, b) =>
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
  const overrules = ["adjudication", "sample", "verdict"].includes(place.origin);
  const decisions = overrules ? [] : (state.decisions ?? []).filter(({ reviewer }) => reviewer !== place.reviewer);
  if (edit.action !== "clear")
    decisions.push({ ...decided(sentence, edit, place), reviewer: place.reviewer, overrules: overrules || undefined });
  const resolved = resolve(sentence.imported, decisions);
  return {
    ...resolved,
    decisions: decisions.length ? decisions : undefined,
    comments: state.comments,
    isWhole: (!resolved.runs && decisions.some(({ isWhole }) => isWhole)) || undefined,
    isDone: isDone(resolved.status, edit, place) || undefined,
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
function decided({ state, words }, { action, topic, annotation, amendment, runs: asked }, { isBlind, allowsSeveral }) {
  const current = { topics: state.topics, sentiments: state.sentiments };
  if (asked) {
    const shares = asked.some(([, one]) => state.topics?.includes(one));
    const alone = shares ? current : retopicked(current, [mainTopic(words, asked)]);
    const kept = allowsSeveral ? underRuns(state, asked, words) : alone;
    return { action: "label", ...kept, runs: shownRuns(asked, kept), isWhole: asked.length === 1 || undefined };
  }
  const runs = "proposed" in state ? undefined : state.runs;
  if (action === "unsure" || action === "aside")
    return { action, ...(isBlind ? {} : current), runs, isWhole: state.isWhole };
  const source = annotation ?? toKeep(state);
  const whole = typeof topic === "number" ? retopicked(source ?? {}, [topic]) : withSentiments(source?.topics, [source]);
  const chosen = amendment ? amended(current, amendment) : whole;
  if (allowsSeveral && state.topics) return { action, ...withinSet(state, chosen) };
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
 * @param {Edit} edit
 * @param {Place} place
 */
function isDone(status, { action }, { origin }) {
  if (origin === "assigned" || origin === "blind") return action !== "clear";
  if (origin === "adjudication") return ["confirmed", "changed", SET_ASIDE].includes(status);
  return status !== "unreviewed" && status !== "predicted";
}
