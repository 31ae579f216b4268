// A list of sentences, each linking into its review.
import { component, el, fill, reviewLink, topicChip } from "./dom.js";

export default component((root, send) => ({
  update({ rows, topics, labelled }) {
    const items = rows.map((row) =>
      el(
        "li",
        {},
        labelled && topicChip(topics[row.label]),
        el("div", {}, el("p", { dir: "auto" }, row.text), row.note && el("small.muted", {}, row.note)),
        reviewLink(row, send, `${row.place.document} · ${row.place.sentence}`),
      ),
    );
    fill(root, el(labelled ? "ol.sentences" : "ol.sentences.bare", {}, items));
  },
}));
