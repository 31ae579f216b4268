// A list of sentences, each linking into its review. A row may also have the label that it `becomes`,
// a `tick` that can be taken off, or an `action`. A label is a topic's number, or a whole annotation.
import { component, el, fill, reviewLink, topicChip } from "./dom.js";
import { annotationChips } from "./reader/annotations.js";

export default component((root, send) => {
  let drawn = null;
  // Every box that has been clicked. All are sent each time, since a run of the page can swallow a message.
  const ticks = {};

  function tickBox({ sentence, isOn, isLocked }) {
    const onchange = ({ target }) => send("ticks", Object.assign(ticks, { [sentence]: target.checked }));
    const checked = !isLocked && (ticks[sentence] ?? isOn);
    const title = isLocked ? "Reviewed, and so protected" : "Include this sentence";
    return el(
      "span.tick",
      {},
      el("input", { type: "checkbox", checked, disabled: isLocked, title, onchange }),
    );
  }

  function item(row, topics, labelled) {
    const chips = (label) =>
      label !== null && (typeof label === "object" ? annotationChips(label, topics) : topicChip(topics[label]));
    const becomes = "becomes" in row && el("span.becomes", {}, "→", el("span.chips", {}, chips(row.becomes)));
    return el(
      "li",
      {},
      row.tick && tickBox(row.tick),
      labelled && el("div.topics", {}, chips(row.label), becomes),
      el("div", {}, el("p", { dir: "auto" }, row.text), row.note && el("small.muted", {}, row.note)),
      el(
        "div.end",
        {},
        row.link && reviewLink(row, send, `${row.place.document} · ${row.place.sentence}`),
        row.action && el("button", { onclick: () => send("act", row.action.value) }, row.action.name),
      ),
    );
  }

  return {
    update({ rows, topics, labelled }) {
      // The echo of one tick must not put back a box that has been unticked since, or take the focus away.
      const looks = JSON.stringify([rows, topics, labelled], (name, value) => (name === "isOn" ? undefined : value));
      if (looks === drawn) return;
      drawn = looks;
      fill(
        root,
        el(
          labelled ? "ol.sentences" : "ol.sentences.bare",
          {},
          rows.map((row) => item(row, topics, labelled)),
        ),
      );
    },
  };
});
