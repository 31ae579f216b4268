// The imported annotators' votes, on one quiet line under a sentence.
import { el } from "../dom.js";
import { annotationChips } from "./annotations.js";

const MOST_NAMES = 3;

/**
 * Each annotation with those who gave it, the most first.
 * @param {[string, import("./rules.js").Annotation][]} votes
 * @param {import("./annotations.js").Topic[]} topics
 */
export function votesLine(votes, topics) {
  /** @type {Map<string, string[]>} */
  const voters = new Map();
  for (const [name, vote] of votes) {
    const said = JSON.stringify(vote);
    voters.set(said, [...(voters.get(said) ?? []), name]);
  }
  const groups = [...voters]
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([said, names]) => {
      const title = names.join(", ");
      return el("span", {}, annotationChips(JSON.parse(said), topics), el("bdi", { title }, names.length > MOST_NAMES ? `${names.length} annotators` : title));
    });
  return el("div.votes", {}, "Votes", groups);
}
