// Lists to choose a topic from: in order, and under the names of their groups if there are any.
import { el, topicChip } from "../dom.js";

const UNGROUPED = "Other topics";

/**
 * @typedef {object} Topic
 * @property {string} name
 * @property {string} shortName Its name under its group's.
 * @property {string} group
 * @property {string} key
 * @property {string} colour
 * @property {number} place In a list of all topics.
 * @property {boolean} offered
 */

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/**
 * The numbers of the topics that can be chosen.
 * @param {Topic[]} topics
 */
export const listed = (topics) =>
  [...topics.keys()].filter((number) => topics[number].offered).sort((a, b) => topics[a].place - topics[b].place);

/**
 * Those whose name or group holds each word that is typed. The best fit comes first, and a group stays together.
 * @param {Topic[]} topics
 * @param {string} text
 */
export function matching(topics, text) {
  const typed = folded(text.trim());
  if (!typed) return listed(topics);
  const names = topics.map(({ name }) => folded(name));
  const words = typed.split(/\s+/);
  const found = listed(topics).filter((number) =>
    words.every((word) => `${names[number]} ${folded(topics[number].group)}`.includes(word)),
  );
  // Names that hold the words in one piece come first. Among equals, those with a key are the commoner ones.
  const where = topics.map(({ shortName }, number) => {
    const places = [folded(shortName), names[number]].map((name) => name.indexOf(typed));
    return places.find((place) => place >= 0) ?? Number.MAX_VALUE;
  });
  const rarity = topics.map(({ key, group }) => Number(Boolean(group) && !key));
  found.sort((a, b) => where[a] - where[b] || rarity[a] - rarity[b] || names[a].length - names[b].length);
  return groups(topics, found).flatMap(([, members]) => members);
}

/**
 * @param {Topic[]} topics
 * @param {number[]} numbers
 * @returns {[string, number[]][]} Each group's name, which is empty if no topic has one, with its topics.
 */
function groups(topics, numbers) {
  const otherwise = topics.some(({ group, offered }) => group && offered) ? UNGROUPED : "";
  const found = new Map();
  for (const number of numbers) {
    const group = topics[number].group || otherwise;
    if (!found.has(group)) found.set(group, []);
    found.get(group).push(number);
  }
  return [...found];
}

/**
 * The nodes of a list.
 * @param {Topic[]} topics
 * @param {number[]} numbers
 * @param {(number: number) => HTMLElement} button
 */
export const underHeadings = (topics, numbers, button) =>
  groups(topics, numbers).flatMap(([group, members]) => {
    if (!group) return members.map(button);
    const heading = el("div.heading", { ariaHidden: "true", title: group }, el("bdi", {}, group));
    return [el("div.topic-group", { role: "group", ariaLabel: group }, heading, members.map(button))];
  });

/**
 * A chip for such a list, which does not repeat the heading.
 * @param {Topic} topic
 */
export const shortChip = (topic) => Object.assign(topicChip({ ...topic, name: topic.shortName }), { title: topic.name });

/**
 * The options of a `select`.
 * @param {Topic[]} topics
 */
export const topicOptions = (topics) =>
  groups(topics, listed(topics)).flatMap(([label, members]) => {
    const options = members.map((number) => new Option(topics[number].name, `${number}`));
    return label ? [el("optgroup", { label }, options)] : options;
  });
