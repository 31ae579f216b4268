// Keeps the browser's address in step with the page, without the entries that Streamlit would add to its history.
import { component } from "./dom.js";
import { runEnded } from "./focus.js";
import { post } from "./outbox.js";
import { shareTheme } from "./theme.js";

/** Streamlit opens whatever the address says, as it does after Back. */
const openAddress = () => dispatchEvent(new PopStateEvent("popstate"));

/** @type {string | undefined} */
let knownSession;

/** @typedef {{token: string, count: number}} Heard How many moves the server had heard of when a run began. */
/** @typedef {Record<string, string | null>} Values Null takes a parameter out of the address. */

/** @type {(Heard & {values: Values}) | null} */
let latest = null;
let moves = 0;

/** @type {(address: URL, values: Values) => URL} */
function withValues(address, values) {
  const changed = new URL(address);
  for (const [name, value] of Object.entries(values)) {
    if (value === null) changed.searchParams.delete(name);
    else changed.searchParams.set(name, value);
  }
  return changed;
}

/**
 * Take one step in the history with no run of the page, and tell the server along with a request to `route`.
 * @type {(heard: Heard, values: Values, route: string, message?: object) => Promise<any>}
 */
export async function move({ token }, values, route, message = {}) {
  const address = withValues(new URL(location.href), values);
  if (address.href !== location.href) history.pushState({}, "", address);
  const made = (latest = { token, count: ++moves, values });
  try {
    return await post(route, { ...message, move: made });
  } catch (error) {
    if (latest === made) latest = null; // or every later run would seem out of date
    throw error;
  }
}

/**
 * The latest move, if it came too late for this run.
 * @param {Heard} heard
 */
export const unheard = ({ token, count }) => (latest?.token === token && latest.count > count ? latest.values : null);

/**
 * Comes last in every run.
 * @param {{link: string, isLeaving: boolean, session: string, paths: string[], heard: Heard}} data
 */
function update({ link, isLeaving, session, paths, heard }) {
  if (!isLeaving) runEnded();
  shareTheme(paths);
  const here = new URL(location.href);
  const wanted = withValues(new URL(link, here), (!isLeaving && unheard(heard)) || {});
  const hasRestarted = knownSession !== undefined && knownSession !== session;
  knownSession = session;
  if (hasRestarted) {
    openAddress(); // a new server was given only the last address that Streamlit itself wrote
  } else if (isLeaving && wanted.pathname !== here.pathname) {
    history.pushState({}, "", wanted);
    openAddress();
  } else if (!isLeaving && wanted.pathname === (here.pathname.replace(/\/$/, "") || "/")) {
    // The reader moves the sentence without telling the server.
    const sentence = here.searchParams.get("sentence");
    const isSameDocument = here.searchParams.get("document") === wanted.searchParams.get("document");
    if (sentence && isSameDocument) wanted.searchParams.set("sentence", sentence);
    if (wanted.href !== here.href) history.replaceState(history.state, "", wanted);
  }
}

export default component(() => ({ update }));
