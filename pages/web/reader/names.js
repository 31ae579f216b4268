// Topic names in the narrow columns beside the text, where they must not break inside a word.
import { fill, topicChip } from "../dom.js";

const NARROWEST = 156;
const WIDEST = 215;
const AROUND_A_NAME = 56; // the status, the swatch and the padding
const LETTER = 7;

/**
 * A name that may also break after an underscore, a slash or a hash.
 * @param {string} name
 */
export const breakable = (name) => name.split(/(?<=[_/#])/).flatMap((part) => [part, document.createElement("wbr")]);

/**
 * A chip whose name is `breakable`.
 * @param {{name: string, colour: string} | undefined} topic
 */
export function wrappingChip(topic) {
  const chip = topicChip(topic);
  if (topic && /[_/#]./.test(topic.name)) fill(chip.firstChild, breakable(topic.name));
  return chip;
}

/**
 * In pixels: enough for the longest name on one line, within limits.
 * @param {{name: string}[]} topics
 */
export function gutterWidth(topics) {
  const longest = topics.reduce((most, { name }) => Math.max(most, name.length), 0);
  return Math.min(Math.max(Math.ceil(AROUND_A_NAME + LETTER * longest), NARROWEST), WIDEST);
}
