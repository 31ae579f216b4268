// Waits for background work, and has the page run again once it is over. With a `bar`, it shows how far the work is.
import { component, el, fill } from "./dom.js";
import { post } from "./outbox.js";

const ASK_MS = 250;
const AGAIN_MS = 3000; // the page's run can be lost to another

export function progressBar() {
  const [message, clock] = [el("span"), el("span.muted")];
  const meter = el("progress", { "aria-label": "Progress" });

  function draw(bar) {
    message.textContent = `${bar.message}…`;
    meter.value = bar.done;
    // Until there is an estimate, a clock shows that the work goes on.
    const elapsed = `${Math.floor(bar.seconds / 60)}:${`${bar.seconds % 60}`.padStart(2, 0)}`;
    clock.textContent = bar.left || (bar.seconds < 2 ? "" : elapsed);
  }
  return { nodes: [el("p", {}, message, clock), meter], draw };
}

export default component((root, send) => {
  const { nodes, draw } = progressBar();
  let data, timer;
  let hasEnded = false;

  async function ask(token) {
    // A lost connection is for Streamlit to report. Anything else that the server objects to, the page will show.
    const news = await post("progress", { token }).catch((error) => ({ isOver: error.status === 409 }));
    if (hasEnded || token !== data.token) return;
    if (news.bar && data.bar) draw(news.bar);
    if (news.isOver) send("over");
    timer = setTimeout(ask, news.isOver ? AGAIN_MS : ASK_MS, token);
  }

  return {
    update(given) {
      if (given.token === data?.token) return;
      data = given;
      fill(root, data.bar && nodes);
      if (data.bar) draw(data.bar);
      clearTimeout(timer);
      timer = setTimeout(ask, ASK_MS, data.token);
    },
    destroy() {
      hasEnded = true;
      clearTimeout(timer);
    },
  };
});
