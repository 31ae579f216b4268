// What keys and buttons do. Each edit names its sentences by key and is painted at once from its preview.
import { outbox } from "../outbox.js";
import { SENTIMENTS } from "./annotations.js";
import { runsOf, UNLABELLED, WITHHELD, wordTopics } from "./row.js";
import { beyond, NO_SENTIMENT, preview, sentimentOf, SET_ASIDE, toKeep } from "./rules.js";

/** While an undo is on its way, the label on the screen may not be the one that stands. */
const isScreenCertain = () => outbox.pending.every(({ kind }) => kind === "decide");

/** Marks that a span would cut off from all words, such as the full stop, go with it. */
function withStrandedMarks(runs, words, { first, last }, topic) {
  const topics = wordTopics(runs, words.length);
  runs.forEach(([start], at) => {
    const stop = runs[at + 1]?.[0] ?? words.length;
    const isBeside = stop === first || start === last + 1;
    if (isBeside && !/[\p{L}\p{N}]/u.test(words.slice(start, stop).join(""))) topics.fill(topic, start, stop);
  });
  return runsOf(topics);
}

export class Actions {
  // Where each edit of this visit was made, so that undo goes back there without waiting for the server.
  #done = [];
  #undone = [];

  constructor(reader) {
    this.reader = reader;
  }

  forget() {
    this.#done = [];
    this.#undone = [];
  }

  /** A refused edit is not there to be undone. */
  forgetRefused(receipt) {
    this.#done = this.#done.filter((place) => place?.receipt !== receipt);
  }

  keep() {
    const { data, cursor } = this.reader;
    // An answer that was built up topic by topic is saved already.
    if (data.isBlind && (data.allowsSeveral || data.showsSentiment) && cursor.rows[0]?.state.topics) return cursor.advance();
    if (data.isBlind) return this.reader.panel.say("This review is blind: choose a topic.");
    const canKeep = ({ state }) => toKeep(state) || !isScreenCertain();
    this.#label((row) => (canKeep(row) ? null : UNLABELLED), "There is no label to keep. Choose a topic.");
  }

  accept() {
    if (this.reader.data.origin === "mixed") return this.acceptSplit();
    const { data, panel } = this.reader;
    if (this.#rowsToLabel.some(({ state }) => state.isWithheld)) return panel.say(WITHHELD);
    const rows = this.#rowsToLabel.filter(({ offer }) => offer);
    const why = data.isAudited === false ? " The audit has not judged these labels yet." : "";
    if (this.#rowsToLabel.length && !rows.length) return panel.say(`There is no suggestion here.${why}`);
    const edit = ({ offer, state, suggestion }) => {
      if (offer.sentiment) return { amendment: { sentiment: offer.sentiment } };
      return data.allowsSeveral ? { amendment: { add: beyond(offer, state), remove: beyond(state, offer) } } : { topic: suggestion };
    };
    this.#decide((row) => ({ action: "label", ...edit(row) }), true, rows);
  }

  /** Give each chosen sentence what one of the sides under it says. */
  take(side) {
    const taken = ({ data }) => data.sides?.[side]?.taken;
    const rows = this.#rowsToLabel.filter(taken);
    if (!rows.length) return this.reader.panel.say("No other source has a label to take here.");
    if (rows.some((row) => taken(row).topics.length !== 1) && !this.#allowsSeveral()) return;
    this.#decide((row) => ({ action: "label", annotation: taken(row) }), true, rows);
  }

  /** A topic is chosen from a list, by `event`. With Shift or Alt, or on its sign, it is added or removed. */
  pick(topic, { shiftKey, altKey, target }) {
    const toggles = this.reader.data.allowsSeveral && (shiftKey || altKey || target.matches(".toggle"));
    toggles ? this.toggle(topic) : this.choose(topic);
  }

  /** Add a topic to the chosen sentences or, if all have it, remove it. Chosen words get it as a span. */
  toggle(topic) {
    const { cursor, data } = this.reader;
    if (!this.#allowsSeveral()) return;
    if (cursor.rows[0] && cursor.wordsIn(cursor.rows[0])?.isSpan && !data.isBlind) return this.choose(topic);
    const part = this.#rowsToLabel.every(({ state }) => state.topics?.includes(topic)) ? "remove" : "add";
    for (const row of this.#rowsToLabel) row.pointedTopic = topic;
    this.#amend(() => ({ [part]: [topic] }));
  }

  noTopic() {
    if (this.#allowsSeveral()) this.#decide(() => ({ action: "label", annotation: { topics: [] } }), true, this.#rowsToLabel);
  }

  selectNextTopic() {
    const row = this.#rowWithTopics(2);
    if (!row) return;
    const { topics } = row.state;
    row.pointedTopic = topics[(topics.indexOf(row.selectedTopic) + 1) % topics.length];
  }

  /** If the selected topic is the main one already, the last takes over, so that the key reaches each in turn. */
  makeMain() {
    const row = this.#rowWithTopics(2);
    if (!row) return;
    row.pointedTopic = row.selectedTopic === row.label ? row.state.topics.at(-1) : row.selectedTopic;
    this.#amend(() => ({ main: row.pointedTopic }));
  }

  nextSentiment() {
    if (!this.reader.data.showsSentiment) return this.reader.panel.say("This corpus has no sentiment. Switch it on under Data.");
    const row = this.#rowWithTopics(1);
    if (!row) return;
    const next = sentimentOf(row.state, row.selectedTopic) + 1;
    this.#amend(() => ({ sentiment: [row.selectedTopic, next < SENTIMENTS.length ? next : NO_SENTIMENT] }));
  }

  /** Label the chosen words, or else the chosen sentences. */
  choose(topic) {
    const { cursor, data } = this.reader;
    const span = cursor.rows[0] && cursor.wordsIn(cursor.rows[0]);
    if (!span?.isSpan || data.isBlind) return this.#label(() => topic);
    const [row] = cursor.rows;
    const base = row.state.runs ?? [[0, row.label]];
    const runs = runsOf(wordTopics(base, row.data.words.length).fill(topic, span.first, span.last + 1));
    this.#split(withStrandedMarks(runs, row.data.words, span, topic));
    cursor.select(row, row, false);
  }

  unsure() {
    this.#decide(() => ({ action: "unsure" }), true, this.#rowsToLabel);
  }

  setAside() {
    this.#decide(() => ({ action: "aside" }), true);
  }

  clear() {
    this.#decide(() => ({ action: "clear" }), false);
  }

  /** With `amends`, it replaces the comment of that id, and an empty one deletes it. */
  comment(row, comment, amends) {
    if (!comment && amends === undefined) return;
    this.#decide(() => ({ action: "comment", comment, amends }), false, [row]);
    if (!comment) this.reader.panel.say("The comment is deleted. Press z to bring it back.");
  }

  acceptSplit() {
    const row = this.#splitRow();
    if (row)
      this.#split(row.state.decisions && row.state.runs ? row.state.runs : (row.predictedSplit ?? row.split), true);
  }

  rejectSplit() {
    const row = this.#splitRow();
    if (row?.state.topics?.length === 0) this.keep();
    else if (row) this.#split([[0, row.label === UNLABELLED ? row.suggestion : row.label]], true);
  }

  /** Move the change nearest to the pointed word, or else the first, by one word. */
  moveSplit(by) {
    const row = this.#splitRow();
    if (!row) return;
    const runs = row.split.map(([first, topic]) => [first, topic]);
    const near = this.reader.cursor.words?.head ?? 0;
    const distances = runs.map(([first], at) => (at ? Math.abs(first - near) : Infinity));
    const at = distances.indexOf(Math.min(...distances));
    runs[at][0] += by;
    if (runs[at][0] > runs[at - 1][0] && runs[at][0] < (runs[at + 1]?.[0] ?? row.data.words.length))
      this.#split(runs);
  }

  undo() {
    this.#switch("undo", this.#done, this.#undone);
  }

  redo() {
    this.#switch("redo", this.#undone, this.#done);
  }

  /** Ask for the next or previous document. Until it arrives, keys label nothing. */
  turn(by) {
    this.reader.ahead.turn(by);
  }

  /** Labelling a passage does not bring back the boilerplate in its middle, and passes over blind work. */
  get #rowsToLabel() {
    const { rows } = this.reader.cursor;
    const others = rows.filter(({ state }) => state.status !== SET_ASIDE && !state.isWithheld);
    return others.length ? others : rows;
  }

  #splitRow() {
    const [row, ...more] = this.reader.cursor.rows;
    if (row?.split && !more.length) return row;
    this.reader.panel.say("Choose one sentence with a change inside it.");
    return null;
  }

  #label(topicOf, otherwise) {
    if (this.#rowsToLabel.some(({ state }) => state.isWithheld)) return this.reader.panel.say(WITHHELD);
    if (this.#rowsToLabel.some((row) => topicOf(row) === UNLABELLED)) return this.reader.panel.say(otherwise);
    this.#decide((row) => ({ action: "label", topic: topicOf(row) }), true, this.#rowsToLabel);
  }

  #amend(amendmentOf, advances = false) {
    this.#decide((row) => ({ action: "label", amendment: amendmentOf(row) }), advances, this.#rowsToLabel);
  }

  #allowsSeveral() {
    const { data, panel } = this.reader;
    if (!data.allowsSeveral) panel.say("This corpus has one topic a sentence. A lead can allow several, or none, under Data.");
    return data.allowsSeveral;
  }

  #rowWithTopics(fewest) {
    const [row, ...more] = this.reader.cursor.rows;
    if (row?.state.topics?.length >= fewest && !more.length) return row;
    this.reader.panel.say(`Choose one sentence with ${fewest > 1 ? "several topics" : "a topic"}.`);
    return null;
  }

  #split(runs, advances = false) {
    this.#decide(() => ({ action: "spans", runs }), advances);
  }

  #decide(request, advances, rows = this.reader.cursor.rows) {
    const { data, cursor } = this.reader;
    if (!rows.length) return this.reader.panel.say("No sentence is selected, so nothing was labelled.");
    if (!this.#mayEdit()) return;
    if (data.isBlind && !rows[0].isFocus) return this.reader.panel.say("This sentence is only there as context.");
    if (rows.some(({ state }) => state.isWithheld)) return this.reader.panel.say(WITHHELD);
    const isCertain = isScreenCertain();
    const sentences = rows.map((row) => ({
      key: row.data.key,
      seen: isCertain ? row.state : undefined,
      suggested: row.offer?.topics,
      suggestionVisible: Boolean(row.offer),
      painted: preview({ ...row.data, state: row.state }, request(row), data),
      ...request(row),
    }));
    const place = { rows: [rows[0], rows.at(-1)] };
    this.#done.push(place);
    this.#undone = [];
    getSelection().removeAllRanges();
    if (advances) cursor.advance();
    place.receipt = outbox.add({ kind: "decide", corpus: data.corpus, origin: data.origin, sentences });
  }

  #switch(kind, from, to) {
    const { data, cursor } = this.reader;
    if (!this.#mayEdit()) return;
    const place = from.pop();
    // An edit from before this visit has no place here, but it must keep its turn on the stack.
    to.push(place);
    if (place) cursor.select(...place.rows);
    outbox.add({ kind, corpus: data.corpus, origin: data.origin });
  }

  #mayEdit() {
    const { isEditable, readOnlyReason } = this.reader.data;
    if (!isEditable) this.reader.panel.say(readOnlyReason);
    return isEditable;
  }
}
