// The imported annotators' votes, on one quiet line under a sentence.
import { el, topicChip } from "../dom.js";
import { mainOf } from "./rules.js";

const MOST_NAMES = 3;

/**
 * Each main topic with those who gave it, the most first.
 * @param {[string, import("./rules.js").Annotation][]} votes
 * @param {object[]} topics
 */
export function votesLine(votes, topics) {
  /** @type {Map<number, string[]>} */
  const voters = new Map();
  for (const [name, vote] of votes) voters.set(mainOf(vote), [...(voters.get(mainOf(vote)) ?? []), name]);
  const groups = [...voters]
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([topic, names]) => {
      const title = names.join(", ");
      return el("span", {}, topicChip(topics[topic]), el("bdi", { title }, names.length > MOST_NAMES ? `${names.length} annotators` : title));
    });
  return el("div.votes", {}, "Votes", groups);
}
