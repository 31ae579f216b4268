// The heading of a heatmap's panel: what the chosen cell holds, and its two topics.
import { component, el, fill, topicChip } from "./dom.js";

export function pairHeading(root) {
  const heading = el("h3.pair-title", { "aria-live": "polite" });
  const list = el("dl.pair");
  root.append(heading, list);
  return {
    update({ title, pair }) {
      heading.textContent = title;
      fill(
        list,
        pair.flatMap(({ role, topic }) => [el("dt.muted", {}, role), el("dd", {}, topicChip(topic))]),
      );
    },
  };
}

export default component(pairHeading);
