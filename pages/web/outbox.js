// Edits on their way to the workspace. An edit stays in the browser's storage until the server says it is
// durable, so a reload, a page change or a dead server loses none. Each has a receipt, so none counts twice.

const MOST_IN_FLIGHT = 200;
const RETRY_MS = 1000;
const TIMEOUT_MS = 45000;

/** The server's response if it is a success. Otherwise throws an error that people can read. */
export async function request(route, body, timeout = TIMEOUT_MS) {
  const response = await fetch(`/api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeout),
  }).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  throw Object.assign(new Error(answer?.error ?? "The connection to TopicLens is lost."), { status: response?.status });
}

export const post = async (route, body) => (await request(route, body)).json();

/** A blind review has states of its own, which must never mix with the gold labels. */
export function stateName(corpus, origin, key) {
  return JSON.stringify([corpus, ["sample", "verdict", "blind"].includes(origin) ? origin : "gold", key]);
}

const namesIn = ({ corpus, origin, sentences = [] }) => sentences.map(({ key }) => stateName(corpus, origin, key));

/** Fires "change" whenever `pending` or `fault` changes, with the server's results in `detail`. */
class Outbox extends EventTarget {
  pending = [];
  fault = null;
  wasRefused = false;
  /** By `stateName`: what the server said of each sentence when it saved an edit. It can be newer than the page. */
  saved = new Map();
  /** By `stateName`: why the last edit of a sentence was refused. */
  refusals = new Map();
  #scope = null;
  #client = crypto.getRandomValues(new Uint32Array(3)).join("");
  #serial = 0;
  #made = 0;
  #isSending = false;

  /** Take up whatever an earlier page of this workspace and reviewer left unsent. */
  open(scope) {
    if (scope === this.#scope) return;
    this.#scope = scope;
    this.saved.clear();
    this.refusals.clear();
    const stored = storage((store) => Object.entries(store)) ?? [];
    this.pending = stored
      .filter(([name]) => name.startsWith(this.#name("")))
      .map(([, edit]) => JSON.parse(edit))
      .sort((a, b) => a.made - b.made);
    this.#send();
  }

  /** Returns the receipt. */
  add(edit) {
    for (const name of namesIn(edit)) this.refusals.delete(name);
    this.#made = Math.max(Date.now(), this.#made + 1);
    const stamped = { ...edit, receipt: `${this.#client}-${++this.#serial}`, made: this.#made };
    storage((store) => store.setItem(this.#name(stamped.receipt), JSON.stringify(stamped)));
    this.wasRefused &&= this.pending.length > 0;
    this.pending.push(stamped);
    this.#announce();
    this.#send();
    return stamped.receipt;
  }

  #name(receipt) {
    return `topiclens-outbox ${JSON.stringify(this.#scope)} ${receipt}`;
  }

  #announce(results = []) {
    this.dispatchEvent(new CustomEvent("change", { detail: results }));
  }

  /** One request at a time, so that edits arrive in the order in which they were made. */
  async #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.pending.length) {
      let results = [];
      try {
        const answer = await post("edits", { scope: this.#scope, edits: this.pending.slice(0, MOST_IN_FLIGHT) });
        results = answer.results;
        this.fault = answer.fault;
      } catch (error) {
        this.fault = error.message;
      }
      for (const { corpus, origin, version, states = [] } of results) {
        for (const [key, state] of states) this.saved.set(stateName(corpus, origin, key), { version, state });
      }
      for (const { receipt, error } of results.filter((result) => result.error)) {
        const refused = this.pending.find((edit) => edit.receipt === receipt);
        const text = refused?.sentences?.[0].comment; // which would otherwise be lost
        for (const name of namesIn(refused ?? {})) this.refusals.set(name, text ? `${error} You wrote: ${text}` : error);
      }
      this.wasRefused ||= results.some((result) => result.error);
      const settled = new Set(results.map((result) => result.receipt));
      for (const receipt of settled) storage((store) => store.removeItem(this.#name(receipt)));
      this.pending = this.pending.filter((edit) => !settled.has(edit.receipt));
      this.#announce(results);
      if (this.fault) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#isSending = false;
  }
}

/** Storage can be full or forbidden. Edits then live in memory alone, and leaving the page asks first. */
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    onbeforeunload = (event) => void (outbox.pending.length && event.preventDefault());
    return null;
  }
}

export const outbox = new Outbox();
