// The next documents, fetched while this one is read, so that `n` needs no run of the page, however often it is pressed.
import { move, unheard } from "../address.js";
import { post } from "../outbox.js";

/** The controls above the text follow once the turning has paused for so long. A run for each would hold up the next. */
const PAUSE_MS = 600;
/** So many are kept ready, since one whose model has yet to be loaded takes longer than a quick turn. */
const READY = 3;
/** A document whose model is still training has its gold labels alone, as have those after it, until a run of the page. */
const UNREAD = { models: [], modelNames: [], alpha: null };

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** @typedef {{rows?: object[], version?: number, isRead?: boolean}} Answer */
/**
 * @typedef {object} Data
 * @property {string} id
 * @property {number} corpus
 * @property {number} training
 * @property {string[]} modelNames
 * @property {object[]} topics
 * @property {boolean} isAudited
 * @property {number} withheld
 * @property {boolean} [hasNext]
 * @property {boolean} [hasPrevious]
 * @property {{decoder: string} | null} alpha
 * @property {{document: number, id?: string, title?: string}[]} [upcoming] Named where they may be shown ahead.
 * @property {import("../address.js").Heard} [heard]
 * @property {boolean} [isAhead] Whether the browser made it, and no run of the page.
 */
/**
 * @typedef {object} Reader
 * @property {Data} data
 * @property {{select: (first: null, last: null, scrolls: boolean) => void}} cursor
 * @property {(data: Data) => void} update
 * @property {(event: string, value?: number) => void} send
 */

export class Ahead {
  /** @type {Map<string, Promise<Answer>>} By what was asked, the next document first. */
  #answers = new Map();
  /** @type {Promise<unknown>} They are fetched one after the other. */
  #fetching = Promise.resolve();
  /** Turns are taken one after the other. */
  #turning = Promise.resolve();
  /** @type {Promise<unknown>} Until the server has heard of the latest. */
  #moving = Promise.resolve();
  #turns = 0;

  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
  }

  /**
   * Only once this document is on the screen, so that the server's work on the next delays nothing.
   * @param {Data} data
   */
  prepare({ corpus, training, modelNames, alpha, upcoming = [], topics, isAudited, withheld }) {
    const models = alpha ? modelNames : [];
    const known = this.#answers;
    this.#answers = new Map();
    for (const { document, id } of upcoming.slice(0, READY)) {
      const request = { corpus, training, document, decoder: alpha?.decoder, wantsRows: Boolean(id) };
      const asked = JSON.stringify([models, request, id, topics, isAudited, withheld]);
      const requests = (id && !models.length ? [null] : models).map((model) => ({ ...request, model }));
      this.#answers.set(asked, known.get(asked) ?? this.#fetch(asked, requests));
    }
  }

  /** @type {(asked: string, requests: object[]) => Promise<Answer>} If that fails, it is decoded on opening. */
  #fetch(asked, requests) {
    const answer = Promise.all([this.#fetching, painted()]).then(async () => {
      const wanted = this.#answers.has(asked) ? requests : [];
      const [first] = await Promise.all(wanted.map((request) => post("prepare", request).catch(() => ({}))));
      return first ?? {};
    });
    return (this.#fetching = answer);
  }

  get #next() {
    const [answer] = this.#answers.values();
    return answer;
  }

  /**
   * Show the next document as soon as it is here. Any other turn is the page's to make.
   * @param {number} by
   */
  turn(by) {
    this.#turning = this.#turning.then(async () => {
      // Asked only now: a turn that was still waiting may have left the first document, or reached the last.
      if (!this.reader.data[by > 0 ? "hasNext" : "hasPrevious"]) return;
      this.reader.cursor.select(null, null, false);
      const turn = ++this.#turns;
      const answer = this.#next;
      const { rows, version, isRead } = (by > 0 && this.reader.data.upcoming?.[0]?.id && (await answer)) || {};
      const { data } = this.reader;
      const [next, ...upcoming] = data.upcoming ?? [];
      if (!rows || answer !== this.#next || !data.heard) {
        this.#answers.clear();
        await this.#moving;
        return this.reader.send("turn", by);
      }
      const values = { document: next.title ?? null, sentence: null, page: null };
      const own = { ...next, upcoming, version, cards: [{ number: 0, rows }], cursor: 1, hasPrevious: true };
      this.#moving = move(data.heard, values, "move").catch(() => {});
      this.reader.update({ ...data, ...own, ...(isRead ? {} : UNREAD), isAhead: true });
      // Counted from when all is ready for the next turn, so that a slow machine does not pass for a pause.
      // After any other run it is needless, and could cut short the run of a click.
      const refresh = () => turn === this.#turns && this.reader.data.isAhead && this.reader.send("refresh");
      Promise.all([this.#moving, this.#next]).then(() => setTimeout(refresh, PAUSE_MS));
    });
  }

  /**
   * Whether this comes from a run that began before the latest turn. Another run follows.
   * @param {Data} data
   */
  holdsBack(data) {
    return Boolean(this.reader.data && !data.isAhead && data.heard && unheard(data.heard));
  }

  stop() {
    this.#turns += 1;
    this.#answers.clear();
  }
}
