// Topic names in the narrow columns beside the text, where they must not break inside a word.
import { fill, topicChip } from "../dom.js";

const NARROWEST = 156;
const WIDEST = 215;
const AROUND_A_NAME = 56; // the status, the swatch and the padding
const LETTER = 7;

/**
 * A chip whose name may also break after an underscore, a slash or a hash.
 * @param {{name: string, colour: string} | undefined} topic
 */
export function wrappingChip(topic) {
  const chip = topicChip(topic);
  const parts = topic?.name.split(/(?<=[_/#])/) ?? [];
  if (parts.length > 1) fill(chip.firstChild, parts.flatMap((part) => [part, document.createElement("wbr")]));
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
