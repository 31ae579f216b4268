// The key to a chart of Insights: each sentiment's sign, colour and name.
import { component, el, refill } from "./dom.js";

/** @param {{title: string, sign: string, colour: string}} look */
const entry = ({ title, sign, colour }) => el("span", {}, el("i", { "--mood": colour }, sign), title);

/** @param {HTMLElement} root */
const create = (root) => ({
  /** @param {{looks: Parameters<typeof entry>[0][]}} data */
  update: ({ looks }) => refill(root, el("div.moods", {}, looks.map(entry))),
});

export default component(create);
