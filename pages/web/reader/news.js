// Keeps the sentences on the page up to date with what other tabs and other people decide.
import { post } from "../outbox.js";

const ASK_MS = 2000;

/**
 * @typedef {object} Row
 * @property {number} version The last batch of the log that its data reflects.
 * @property {{key: unknown}} data
 */
/**
 * @typedef {object} Reader
 * @property {{corpus: number, origin: string, imported: number, isEditable: boolean, isBlind: boolean, withheld: number} | null} data
 * @property {{rows: Row[], readStates(renewed: Row[]): void}} sheet
 * @property {{say(message: string): void}} panel
 * @property {(event: string) => void} send
 * @property {() => void} paint
 */

/**
 * @param {Reader} reader
 * @param {AbortSignal} signal
 */
export function followNews(reader, signal) {
  let isAsking = false;

  async function catchUp() {
    const rows = [...reader.sheet.rows];
    if (!reader.data?.isEditable || !rows.length) return;
    const { corpus, origin, imported } = reader.data;
    const since = rows.reduce((oldest, row) => Math.min(oldest, row.version), Infinity);
    // Mostly nothing has happened, and then the sentences need not be named.
    const latest = await post("news", { corpus, origin, since, keys: [] });
    if (latest.imported !== imported) reader.panel.say("This corpus has a newer version. Reload the page to see it.");
    // Work that is shared out or withdrawn is not in the log, and changes what the whole page may show.
    if (latest.withheld !== reader.data.withheld && !reader.data.isBlind) reader.send("refresh");
    if (latest.version <= since) return;
    const news = await post("news", { corpus, origin, since, keys: rows.map((row) => row.data.key) });
    if (signal.aborted || !reader.data.isEditable) return;
    /** @type {Map<number, object>} */
    const changed = new Map(news.sentences);
    rows.forEach((row, at) => {
      if (row.version >= news.version) return;
      if (changed.has(at)) Object.assign(row.data, { votes: undefined }, changed.get(at));
      row.version = news.version;
    });
    reader.sheet.readStates(reader.sheet.rows.filter((row, at) => row === rows[at] && changed.has(at)));
    if (news.hasNewTopics) reader.send("refresh");
    reader.paint();
  }

  async function ask() {
    if (isAsking || document.hidden) return;
    isAsking = true;
    await catchUp().catch(() => {}); // the banners report a fault, and the next turn asks again
    isAsking = false;
  }

  const timer = setInterval(ask, ASK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  addEventListener("focus", ask, { signal });
  document.addEventListener("visibilitychange", ask, { signal });
}
