// Keeps the browser's address in step with the page, without the entries that Streamlit would add to its history.
import { component } from "./dom.js";
import { runEnded } from "./focus.js";
import { shareTheme } from "./theme.js";

/** Streamlit opens whatever the address says, as it does after Back. */
const openAddress = () => dispatchEvent(new PopStateEvent("popstate"));

/** @type {string | undefined} */
let knownSession;

/** @param {{link: string, isLeaving: boolean, session: string, paths: string[]}} data Comes last in every run. */
function update({ link, isLeaving, session, paths }) {
  if (!isLeaving) runEnded();
  shareTheme(paths);
  const [here, wanted] = [new URL(location.href), new URL(link, location.href)];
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
