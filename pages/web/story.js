// The story: one slide at a time. The browser has all seven, so a key turns at once, and the server only hears of it.
import { component, el, fill, reviewLink } from "./dom.js";
import { holdKeys, isCovered, isWrittenIn, offerFocus, targetOf } from "./focus.js";
import { alphaSlide } from "./story/alpha.js";
import { chainSlide } from "./story/chain.js";
import { habitSlide } from "./story/habit.js";
import { mixupsSlide } from "./story/mixups.js";
import { aloneSlide, labelSlide, weightsSlide } from "./story/words.js";

/** @import {Send, Slide, Story} from "./story/types.js" */

/** @type {[string, (story: Story, send: Send) => Slide][]} */
const STEPS = [
  ["One label", labelSlide],
  ["Weights", weightsSlide],
  ["Words alone", aloneSlide],
  ["The HMM", chainSlide],
  ["α", alphaSlide],
  ["Confusion", mixupsSlide],
  ["The audit", habitSlide],
];
/** @type {Record<string, number>} A presenter's remote sends the last two. */
const TURNS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
const SMALLEST_PERCENT = 50;

/**
 * Shrinks a picture's type until it fits: passages and topics' names come in every length.
 * @param {HTMLElement} stage
 */
function fit(stage) {
  const picture = /** @type {HTMLElement | null} */ (stage.firstElementChild);
  for (let size = 100; picture && size >= SMALLEST_PERCENT; size -= 4) {
    picture.style.fontSize = `${size}%`;
    const isTooWide = [stage, ...stage.querySelectorAll(".staff")].some((one) => one.scrollWidth > one.clientWidth + 1);
    if (!isTooWide && stage.scrollHeight <= stage.clientHeight + 1) return;
  }
}

/**
 * @param {Story} story
 * @param {Send} send
 */
function provenance({ passage: { source } }, send) {
  if (!source) return ["Your text, read by a model that learned from the whole corpus."];
  const link = reviewLink(source, send, source.place.document);
  return ["From ", link, ", the clearest case found. The model never saw it."];
}

export default component((/** @type {HTMLElement} */ root, /** @type {Send} */ send) => {
  /** @type {Story | undefined} */
  let story;
  /** @type {Slide[]} Kept, so that α stays where it was left. */
  let slides = [];
  let step = 0;
  /** @type {string | null} The last turn, until the server has heard of it. */
  let unheard = null;

  const [title, lead] = [el("h1", { tabIndex: -1 }), el("p.lead")];
  const [stage, credit, source] = [el("div.stage"), el("span"), el("span.source")];
  const tabs = STEPS.map(([name], at) =>
    el("button", { onclick: () => turn(at + 1) }, el("i", {}, at + 1), " ", el("span", {}, name)),
  );
  const back = el("button.turn", { onclick: () => turn(step - 1), "aria-label": "Previous step" }, "←");
  const next = el("button.turn.primary", { onclick: () => turn(step + 1), "aria-label": "Next step" }, "Next →");
  const deck = el(
    "section.story",
    { "aria-label": "The story" },
    el("div", { "aria-live": "polite" }, title, lead),
    stage,
    el("p.credit", {}, credit, source),
    el("nav", { "aria-label": "Steps" }, back, el("div.steps", {}, tabs), next),
  );
  fill(root, deck);

  function draw() {
    if (!story) return;
    const slide = (slides[step] ??= STEPS[step - 1][1](story, send));
    const hadFocus = stage.matches(":focus-within");
    deck.dataset.step = String(step);
    fill(title, slide.title);
    fill(lead, slide.lead);
    fill(stage, slide.picture);
    fill(credit, el("b", {}, "The paper: "), slide.papers, el("b", {}, " Ours: "), slide.ours);
    fill(source, slide.isOfCorpus ? [] : provenance(story, send));
    tabs.forEach((tab, at) => tab.setAttribute("aria-current", at + 1 === step ? "step" : "false"));
    back.setAttribute("aria-disabled", String(step === 1));
    next.setAttribute("aria-disabled", String(step === STEPS.length));
    if (hadFocus) title.focus();
    fit(stage);
  }

  /** @param {number} wanted */
  function turn(wanted) {
    if (wanted === step || wanted < 1 || wanted > STEPS.length) return;
    step = wanted;
    unheard = `${step} at ${Date.now()}`;
    draw();
    send("turn", { step, name: unheard });
  }

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const target = targetOf(event);
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (isWrittenIn(target) || isCovered()) return;
    if (target.matches("[role=combobox]") && !(event.key in TURNS)) return;
    if (target.matches("[type=range]") && event.key.startsWith("Arrow")) return;
    if (event.key in TURNS) turn(step + TURNS[event.key]);
    else if (!slides[step]?.press?.(event.key)) return;
    event.preventDefault();
  }

  const resizing = new ResizeObserver(() => fit(stage));
  resizing.observe(deck);
  document.fonts.ready.then(() => fit(stage));
  const ended = new AbortController();
  holdKeys(deck, ended.signal);
  // Early, because a select box keeps the focus for a moment after a choice, and passes no key on.
  addEventListener("keydown", pressed, { signal: ended.signal, capture: true });
  return {
    /** @param {{story: Story, step: number, heard: string | null}} data */
    update(data) {
      if (data.heard === unheard) unheard = null;
      const [wanted, isNew] = [unheard ? step : data.step, JSON.stringify(data.story) !== JSON.stringify(story)];
      if (isNew) [story, slides] = [data.story, []];
      offerFocus(isNew);
      if (!isNew && wanted === step) return;
      step = wanted;
      draw();
    },
    destroy() {
      ended.abort();
      resizing.disconnect();
    },
  };
});
