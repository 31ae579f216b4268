// A list of sentences, each linking into its review. A row may also have the label that it `becomes`,
// a `tick` that can be taken off, or an `action`. A label is a topic's number, or a whole annotation.
import { component, el, fill, reviewLink, topicChip } from "./dom.js";
import { annotationChips, changeChips } from "./reader/annotations.js";

export function sentenceList(root, send) {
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
    const isChange = row.label instanceof Object && row.becomes instanceof Object;
    const { old, fresh } = isChange
      ? changeChips(row.label, row.becomes, topics)
      : { old: chips(row.label), fresh: "becomes" in row ? [chips(row.becomes)].flat() : [] };
    const becomes = fresh.length > 0 && el("span.becomes", {}, "→", el("span.chips", {}, fresh));
    return el(
      "li",
      {},
      row.tick && tickBox(row.tick),
      labelled && el("div.topics", {}, old, becomes),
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
      const longest = Math.max(0, ...topics.map(({ name }) => name.length));
      root.style.setProperty("--names", `${longest > 20 ? Math.min(longest * 9, 310) : 150}px`);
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
}

export default component(sentenceList);
