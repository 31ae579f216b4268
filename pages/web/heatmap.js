// A heatmap of topics against topics. With a slider it holds every step of α, and repaints during a drag.
import { AlphaSlider } from "./alpha.js";
import { laterCell, openCell } from "./cell.js";
import { component, el, fill } from "./dom.js";
import { Grid } from "./heatmap/grid.js";
import { KINDS } from "./heatmap/kinds.js";

/** Near a heatmap's last rows the panel beside it has begun to scroll away, heading first. */
function revealPanel(kind) {
  const panel = document.querySelector(`.st-key-panel-${kind}`);
  if (panel && panel.getBoundingClientRect().top < parseFloat(getComputedStyle(panel).scrollMarginTop) - 1) {
    panel.scrollIntoView({ behavior: "smooth" });
  }
}

export default component((root, send) => {
  let data, kind, slider;
  let mode = 0;
  const grid = new Grid((cell) => {
    if (data.heard) openCell(cell, slider.step);
    else send("cell", { cell, step: slider?.step });
    revealPanel(data.kind);
  });
  const summary = el("div.summary");
  const modes = el("div.switch", { role: "group", "aria-label": "What the cells show" });
  const waiting = el("p.waiting", { role: "status" }, "This α is still being decoded.");

  function paint() {
    const step = data.steps[data.steps.length > 1 ? slider.step : 0];
    waiting.hidden = Boolean(step);
    fill(summary, kind.summary?.(step, data));
    [...modes.children].forEach((button, at) => button.setAttribute("aria-pressed", at === mode));
    grid.paint(step && kind.modes[mode].painter(step, data));
  }

  function build() {
    kind = KINDS[data.kind](data);
    slider = data.alpha && new AlphaSlider(send, paint);
    const choose = (at) => {
      mode = at;
      paint();
    };
    fill(
      modes,
      kind.modes.map(({ name, title }, at) => el("button", { title, onclick: () => choose(at) }, name)),
    );
    root.dataset.kind = data.kind;
    const bar = el("div.bar", {}, kind.summary ? summary : slider.node, kind.modes.length > 1 && modes);
    fill(root, kind.summary && slider?.node, bar, el("div.stage", {}, grid.node, waiting));
  }

  return {
    update(next) {
      const isNew = !kind || next.unit !== data.unit;
      data = next;
      if (isNew) build();
      slider?.update(data.alpha, data.changes);
      if (data.heard) grid.update(data.topics, laterCell(data.heard) ?? data.chosen, kind, true);
      else grid.update(data.topics, data.chosen, kind);
      paint();
    },
  };
});
