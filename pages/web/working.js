// A bar over the page, for work that a run of the page or a download is waiting for.
import { component, el, fill } from "./dom.js";
import { post } from "./outbox.js";
import { progressBar } from "./progress.js";

const ASK_MS = 500;

let token = "";
let requests = 0;

/**
 * Show the progress of a request, which passes the token on to its route.
 * @template T
 * @param {(token: string) => Promise<T>} request
 */
export async function watched(request) {
  requests += 1;
  try {
    return await request(token);
  } finally {
    requests -= 1;
  }
}

const isBusy = () => requests > 0 || Boolean(document.querySelector("[data-test-script-state=running]"));

export default component((/** @type {HTMLElement} */ root) => {
  const bar = progressBar();
  const cancel = el("button", { onclick: () => post("working", { token, cancels: true }).catch(() => {}) }, "Cancel");
  // In the top layer, because Streamlit fades what a run has yet to redraw, and later parts of the page then cover it.
  const card = el("div.working", { popover: "manual" }, el("div", {}, bar.nodes), cancel);
  let [wasBusy, hasEnded] = [false, false];

  async function ask() {
    const news = wasBusy && isBusy() ? await post("working", { token }).catch(() => ({})) : {};
    wasBusy = isBusy();
    if (news.bar) {
      bar.draw(news.bar);
      cancel.hidden = !news.canCancel;
    }
    if (Boolean(news.bar) !== card.isConnected) fill(root, news.bar && card);
    if (card.isConnected) card.togglePopover(true);
    if (!hasEnded) setTimeout(ask, ASK_MS);
  }
  ask();

  return {
    /** @param {{token: string}} data */
    update(data) {
      token = data.token;
    },
    destroy() {
      hasEnded = true;
    },
  };
});
