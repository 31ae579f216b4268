// The ways in, on the Start page.
import { component, el, fill } from "./dom.js";
import { toolLink } from "./shares.js";

export default component((/** @type {HTMLElement} */ root, /** @type {import("./shares.js").Send} */ send) => {
  let drawn = "";
  return {
    /** @param {{ways: {title: string, says: string, link: import("./shares.js").Link}[]}} data */
    update({ ways }) {
      if (drawn === (drawn = JSON.stringify(ways))) return; // a link keeps the focus through a rerun
      const links = ways.map(({ title, says, link }) => toolLink(link, send, el("b", {}, `${title}\u00a0→`), el("span", {}, says)));
      fill(root, el("div.ways", {}, links));
    },
  };
});
