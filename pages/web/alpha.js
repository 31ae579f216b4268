// The α slider. Python hears of α only on release; until then, `onDrag` repaints.
import { el, fill } from "./dom.js";

export class AlphaSlider {
  #names = [];
  #step = 0;
  #told = null;
  #unechoed = [];

  constructor(send, onDrag) {
    this.input = el("input", { type: "range", min: 0, value: 0, "aria-label": "α" });
    this.input.oninput = () => {
      this.#show();
      onDrag(this.step);
    };
    this.input.onchange = () => {
      this.#unechoed.push(this.step);
      send("alpha", this.step);
    };
    this.output = el("output", { title: "The paper's smoothing of the chances that one topic follows another. It changes no label." });
    this.bars = el("div.bars", { title: "Changes inside sentences at each step of α" });
    const ends = el("div.ends", {}, el("span", {}, "▲ the paper's α"), el("span", {}, "more changes →"));
    this.node = el(
      "div.alpha",
      {},
      this.output,
      el("div.track", {}, this.bars, this.input, ends),
    );
  }

  get step() {
    return this.#step;
  }

  /** `changes` has a count for each step, to draw along the track. */
  update({ names, step, applies }, changes = []) {
    this.#names = names;
    this.input.max = names.length - 1;
    // A rerun that repeats a step, or echoes an earlier release, must not pull the thumb from under the hand.
    const echo = this.#unechoed.indexOf(step);
    if (echo >= 0) this.#unechoed.splice(0, echo + 1);
    else if (step !== this.#told) this.input.value = step;
    this.#told = step;
    this.node.hidden = !applies;
    // The counts span orders of magnitude, so the bars follow their square root.
    const most = Math.max(1, ...changes);
    fill(
      this.bars,
      changes.map((count) => el("i", { style: `height: ${100 * Math.sqrt(count / most)}%` })),
    );
    this.#show();
  }

  #show() {
    this.#step = Number(this.input.value);
    const name = this.#names[this.step];
    fill(this.output, `α = ${name}`, el("small", {}, "how readily the topic changes"));
    this.input.setAttribute("aria-valuetext", name);
    [...this.bars.children].forEach((bar, step) => bar.classList.toggle("now", step === this.step));
  }
}
