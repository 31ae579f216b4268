// Quotes with their clause marked. Each links into the reader, and has a button for each sentiment.
import { component, el, fill, reviewLink } from "./dom.js";

/**
 * @typedef {{title: string, sign: string, colour: string, kind: number}} Look
 * @typedef {object} Quote
 * @property {string} before
 * @property {string} clause
 * @property {string} after
 * @property {unknown} key
 * @property {number} topic
 * @property {string} topicName
 * @property {number} sentiment
 * @property {string} colour
 * @property {string} value
 * @property {string} guessed
 * @property {string} link
 * @property {{document: string, sentence: string}} place
 * @property {{count: number, target: object}} [among] The mentions that it is typical of.
 * @typedef {object} Panel
 * @property {string} title
 * @property {boolean} isOpen
 * @property {{title: string, isOn: boolean, target: object}[]} tabs
 * @property {{title?: string, colour?: string, quotes: Quote[]}[]} lists
 * @property {Look[]} looks
 * @property {boolean} mayCorrect
 * @property {string} narrow
 * @property {string} undo The last correction, while it can be undone.
 * @property {string | null} page
 */

/** @param {HTMLElement} root @param {(event: string, value: unknown) => void} send */
function create(root, send) {
  const [head, body] = [el("div"), el("div.lists", { tabIndex: -1 })];
  root.append(head, body);
  let [drawn, place] = ["", ""];

  /** @param {Quote} quote @param {Look} look */
  function choice({ key, topic, sentiment, guessed }, { title, sign, colour, kind }) {
    const name = `Mark as ${title === "Complaints" ? "a complaint" : title.toLowerCase()}`;
    /** @param {MouseEvent} event The second click of two would land on the quote that has moved up. */
    const onclick = (event) => {
      if (event.detail > 1 || (kind === sentiment && !guessed)) return;
      send("correct", { key, topic, sentiment: kind });
    };
    const state = { "aria-label": name, "aria-pressed": String(kind === sentiment) };
    return el("button", { "--mood": colour, title: name, ...state, onclick }, sign);
  }

  /** @param {Quote} quote @param {Panel} panel */
  function item(quote, { looks, mayCorrect }) {
    const { before, clause, after, among } = quote;
    const text = before || after ? [before, el("mark", {}, clause), after] : [clause];
    const more = among && among.count > 1 && `one of ${among.count.toLocaleString("en")}`;
    const about = [
      el("bdi.name", {}, quote.topicName),
      more && el("button.link", { onclick: () => send("show", among.target) }, more),
      quote.value && el("bdi", {}, quote.value),
      quote.guessed && el("i", {}, quote.guessed),
      reviewLink(quote, send, "Open"),
    ];
    const choices = looks.filter(({ sign }) => sign).map((look) => choice(quote, look));
    return el(
      quote.guessed ? "li.guessed" : "li",
      { "--mood": quote.colour },
      el("p", { dir: "auto" }, text),
      el("div.under", {}, el("small.muted", {}, about), mayCorrect && el("span.choices", {}, choices)),
    );
  }

  /** @param {Panel} panel */
  function heading({ title, isOpen, tabs, narrow, undo }) {
    const buttons = tabs.map(({ title, isOn, target }) =>
      el("button", { "aria-pressed": String(isOn), onclick: () => send("show", target) }, title),
    );
    return [
      el(
        "div.title",
        {},
        el("h2", {}, title),
        narrow && el("button.link", { onclick: () => send("narrow", true) }, `${narrow} →`),
        isOpen && el("button.close", { "aria-label": "Close the quotes", onclick: () => send("show", {}) }, "×"),
      ),
      el(
        "div.tabs",
        {},
        buttons,
        undo && el("button.link.undo", { title: undo, onclick: () => send("undo", true) }, "Undo"),
      ),
    ];
  }

  return {
    /** @param {Panel} panel */
    update(panel) {
      const looks = JSON.stringify(panel);
      if (looks === drawn) return;
      const here = JSON.stringify([panel.tabs.find(({ isOn }) => isOn)?.target, panel.title, panel.page]);
      const [top, hadFocus] = [here === place ? body.scrollTop : 0, root.matches(":focus-within")];
      [drawn, place] = [looks, here];
      const lists = panel.lists.flatMap(({ title, colour, quotes }) => [
        title && el("h3", { "--mood": colour }, title),
        quotes.length ? el("ol.quotes", {}, quotes.map((one) => item(one, panel))) : el("p.muted", {}, "None."),
      ]);
      fill(head, heading(panel));
      fill(body, lists);
      body.scrollTop = top;
      if (hadFocus) body.focus({ preventScroll: true });
    },
  };
}

export default component(create);
