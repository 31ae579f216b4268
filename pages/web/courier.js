// On every page: keeps the outbox going, and says so when edits cannot be saved or the server is away.
import "./clicks.js";
import "./replaced.js";
import "./typing.js";
import { component, counted, el, fill } from "./dom.js";
import { outbox } from "./outbox.js";

export default component((root) => {
  const waiting = el("div.banner", { role: "alert", hidden: true });
  const refused = el("div.banner", { role: "alert", hidden: true });
  const trouble = el("div.banner", { role: "alert", hidden: true });
  root.append(el("div.banners", {}, trouble, waiting, refused));
  let troubleText = null;

  /** Streamlit posts its errors here in place of its dialogs, which `server/host.py` turns off. */
  function hear({ source, data }) {
    if (source !== window || !["CLIENT_ERROR_DIALOG", "WEBSOCKET_CONNECTED"].includes(data?.type)) return;
    const isAway = data.error === "Connection error";
    const lost = "Start it again, or check the network. You can go on labelling: edits wait in this browser.";
    troubleText = data.error && (isAway ? ["TopicLens is not answering. ", lost] : [`${data.error}. `, data.message]);
    if (troubleText) fill(trouble, el("span", {}, el("b", {}, troubleText[0]), troubleText[1]));
    show({ detail: [] });
  }

  function show({ detail: results }) {
    waiting.hidden = !(outbox.fault && outbox.pending.length);
    if (results.length) troubleText = null; // Streamlit can take a minute to notice that the server is back
    trouble.hidden = !troubleText || !waiting.hidden;
    const title = el("b", {}, `${counted(outbox.pending.length, "edit")} not saved yet. `);
    fill(waiting, el("span", {}, title, outbox.fault, " They wait in this browser, and are sent again by themselves."));
    for (const { error } of results.filter((result) => result.error)) {
      const dismiss = el("button", { onclick: () => (refused.hidden = true) }, "Dismiss");
      fill(refused, el("span", {}, el("b", {}, "An edit was not saved. "), error), dismiss);
      refused.hidden = false;
    }
  }

  const ended = new AbortController();
  const { signal } = ended;
  outbox.addEventListener("change", show, { signal });
  addEventListener("message", hear, { signal });
  return {
    update: ({ scope }) => outbox.open(scope),
    destroy: () => ended.abort(),
  };
});
