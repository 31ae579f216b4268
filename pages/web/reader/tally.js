// What the toolbar and the strips count, in flat arrays, so that a key or a drag of α visits no row of a long text.
import { SET_ASIDE } from "./rules.js";

const UNLABELLED = -1;

/**
 * @typedef {object} Row
 * @property {number} index
 * @property {{status: string, topics?: number[]}} state
 * @property {boolean} asks
 * @property {(model: number, step: number) => [number, [number, number, boolean][], unknown, unknown, number[]?] | undefined} outcome
 */
/** @typedef {{topics: Int32Array, changes: number, shifts: number}} Predicted */

export class Tally {
  /** @type {Set<Row>} The rows whose label is doubted and not reviewed. */
  asking = new Set();
  #rows;
  #labels;
  /** @type {Map<string, number>} */
  #sets = new Map();
  /** @type {Map<string, Predicted>} */
  #predicted = new Map();

  /** @param {Row[]} rows Each must be given to `note`. */
  constructor(rows) {
    this.#rows = rows;
    this.#labels = new Int32Array(rows.length);
  }

  /** @param {Row} row Its state is new. */
  note(row) {
    this.#labels[row.index] = row.state.status === SET_ASIDE ? UNLABELLED : this.#numberOf(row.state.topics);
    this.asking[row.asks ? "add" : "delete"](row);
  }

  /**
   * A topic's own number, or one below `UNLABELLED` for a set of several or none.
   * @param {number[] | undefined} topics
   */
  #numberOf(topics) {
    if (!topics || topics.length === 1) return topics?.[0] ?? UNLABELLED;
    const name = [...topics].sort().join();
    const number = this.#sets.get(name) ?? UNLABELLED - 1 - this.#sets.size;
    this.#sets.set(name, number);
    return number;
  }

  /**
   * @param {number} model
   * @param {number} step
   */
  predicted(model, step) {
    let found = this.#predicted.get(`${model} ${step}`);
    if (found) return found;
    found = { topics: new Int32Array(this.#rows.length), changes: 0, shifts: 0 };
    for (const row of this.#rows) {
      const [topic, runs, , , set] = row.outcome(model, step) ?? [UNLABELLED, []];
      found.topics[row.index] = set ? this.#numberOf(set) : topic;
      for (let at = 1; at < runs.length; at++) found[runs[at][2] ? "shifts" : "changes"]++;
    }
    this.#predicted.set(`${model} ${step}`, found);
    return found;
  }

  /**
   * @param {number} model
   * @param {number} step
   */
  agreement(model, step) {
    const { topics } = this.predicted(model, step);
    let [labelled, agreeing] = [0, 0];
    for (let at = 0; at < topics.length; at++) {
      if (this.#labels[at] === UNLABELLED) continue;
      labelled++;
      if (this.#labels[at] === topics[at]) agreeing++;
    }
    return { labelled, agreeing };
  }

  /** @param {number} step */
  differing(step) {
    const [first, second] = [0, 1].map((model) => this.predicted(model, step).topics);
    return first.filter((topic, at) => topic !== second[at]).length;
  }
}
