// Scores as pages spell them.
import { el } from "./dom.js";

export const MEASURES = ["Accuracy", "Precision", "Recall", "F1"];
export const SET_MEASURES = ["Micro-F1", "Precision", "Recall", "Macro-F1"];

export const percent = (share) => (100 * share).toFixed(1);

/** A difference of two shares in points, with its sign. */
export function difference(change) {
  const size = percent(Math.abs(change));
  if (size === "0.0") return el("span.muted", {}, "±0.0");
  const [sign, colour] = change > 0 ? ["+", "--good"] : ["−", "--alert"];
  return el("span", { style: `color: var(${colour}); font-weight: 600` }, sign + size);
}
