// A plain table. A cell is text, a topic, a link, or a share drawn as a bar beside its text.
import { component, el, fill, topicChip } from "./dom.js";
import { toolLink } from "./shares.js";

function cell(value, send) {
  if (value.link?.href) return toolLink(value.link, send, value.text);
  if (value.colour) return topicChip(value);
  if (value.text) return [el("progress", { value: value.share }), value.text];
  return value === "undefined" ? el("span.muted", {}, value) : value;
}

export default component((root, send) => ({
  update({ columns, rows, isProse = false }) {
    root.classList.toggle("prose", isProse);
    const head = el(
      "tr",
      {},
      columns.map((name) => el("th", { scope: "col" }, name)),
    );
    fill(
      root,
      el(
        "table",
        {},
        head,
        rows.map((row) =>
          el(
            "tr",
            {},
            row.map((value) => el("td", {}, cell(value, send))),
          ),
        ),
      ),
    );
  },
}));
