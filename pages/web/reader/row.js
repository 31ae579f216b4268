// One sentence: its gold label in the gutter, and its words tinted by each model.
import { el, fill } from "../dom.js";
import { annotationChips, offerChips, sentimentOfferChips, spelt } from "./annotations.js";
import { wrappingChip } from "./names.js";
import { beyond, mainOf, mended, sameTopics, sentimentOf, SET_ASIDE } from "./rules.js";
import { sidesLine } from "./sides.js";
import { votesLine } from "./votes.js";

export const UNLABELLED = -1;

export const WITHHELD = "This sentence is in your blind work. Answer it under Team, in My work.";

export const STATUSES = {
  unreviewed: ["", "Not reviewed"],
  confirmed: ["✓", "Confirmed"],
  changed: ["✎", "Changed"],
  unsure: ["?", "Unsure"],
  conflict: ["⚠", "Reviewers disagree"],
  predicted: ["~", "Predicted, not yet confirmed"],
  [SET_ASIDE]: ["–", "Set aside: not trained on, scored or queued"],
};

/** A run is [first word, topic, is only a boundary shift]. Returns the topic of each word. */
export function wordTopics(runs, length) {
  const topics = new Array(length);
  for (const [first, topic] of runs) topics.fill(topic, first);
  return topics;
}

export const runsOf = (topics) => topics.flatMap((topic, word) => (topic === topics[word - 1] ? [] : [[word, topic]]));

export class Row {
  #drawn = null;

  constructor(reader, card, data, index) {
    Object.assign(this, { reader, card, data, index });
    this.state = data.state;
    this.pointedTopic = data.offeredSentiment?.[0];
    this.isPending = false;
    this.gutter = el("div.gutter");
    this.texts = el("div.texts", {}, el("p", {}, data.words.join("")));
    this.margin = el("div.margin");
    this.node = el("div.row", { "data-sentence": data.number }, this.gutter, this.texts, this.margin);
    this.node.row = this;
  }

  get isFocus() {
    const { focus } = this.card;
    return !focus || (this.data.number >= focus[0] && this.data.number <= focus[1]);
  }

  /** Whether gold, the suggestion or a model names one of the topics that the view is focused on. */
  get isInFocus() {
    const { focus } = this.reader.view;
    const isNamed = (topics) => topics?.some((topic) => focus.includes(topic));
    if (!focus.length || isNamed(this.state.topics) || isNamed(this.offer?.topics)) return true;
    const names = (runs) => runs?.some((run) => !run[2] && focus.includes(run[1]));
    const outcomes = this.reader.data.models.map((_, model) => this.outcome(model));
    return names(this.state.runs) || outcomes.some((one) => one && (isNamed(one[4] ?? [one[0]]) || (one[4]?.length !== 0 && names(one[1]))));
  }

  /** [topic, runs] of `reading`, cheap enough to ask of every row at every key. */
  outcome(model = 0, step = this.reader.step) {
    const reading = this.state.isWithheld ? undefined : this.data.readings?.[model];
    return reading?.outcomes[reading.at[step] ?? reading.at[0]];
  }

  /** What a model says at a step of α, or null while it has said nothing. */
  reading(model = 0, step = this.reader.step) {
    const reading = this.data.readings?.[model];
    if (!reading || this.state.isWithheld) return null;
    const [nearest, found, split, labelPart, topics = [nearest]] = this.outcome(model, step);
    const [topic, runs] = topics.length ? [nearest, found] : [UNLABELLED, [[0, UNLABELLED]]];
    const [percent, said] = [reading.percent, reading.said].map((steps) => steps[step] ?? steps[0]);
    return { topic, topics, runs, split, labelPart, percent, said };
  }

  get label() {
    return mainOf(this.state);
  }

  /** The topic that the keys for the main topic and the sentiment are about. */
  get selectedTopic() {
    return this.state.topics?.includes(this.pointedTopic) ? this.pointedTopic : this.label;
  }

  /** All the topics that the sentence would have if the suggestion were accepted, or null. */
  get offer() {
    const { status, isWithheld, topics: own, proposed } = this.state;
    if (status === SET_ASIDE || isWithheld) return null;
    const sentiment = this.data.offeredSentiment;
    if (sentiment) {
      const applies = [this.data.judgedSentiment, sentiment[1]].includes(sentimentOf(this.state, sentiment[0]));
      return applies ? { topics: own, sentiment } : null;
    }
    const { judged, advised, imported } = this.data;
    const outcome = this.outcome();
    const usual = own ? mended(this.state, judged, advised) : outcome ? (outcome[4] ?? [outcome[0]]) : proposed?.topics;
    const ofCard = this.isFocus ? this.card.suggested : undefined;
    let topics = ofCard === undefined ? usual : ofCard === UNLABELLED ? undefined : [ofCard].flat();
    if (typeof ofCard === "number" && this.reader.data.allowsSeveral) {
      // One topic says less than a whole edit. Where nothing else offers it, it stands for the main one.
      const then = judged ?? imported?.topics;
      if (ofCard === UNLABELLED || advised?.includes(ofCard) || then?.includes(ofCard)) topics = usual;
      else if (own) topics = mended(this.state, then ?? [], [ofCard, ...(then ?? []).slice(1)]);
    } else if (own && topics && judged && typeof ofCard === "number") topics = mended(this.state, judged, topics);
    return topics ? { topics } : null;
  }

  get suggestion() {
    return mainOf(this.offer);
  }

  get disagrees() {
    const { offer } = this;
    if (offer?.sentiment) return sentimentOf(this.state, offer.sentiment[0]) !== offer.sentiment[1];
    return Boolean(this.state.topics && offer && !sameTopics(offer, this.state));
  }

  get asks() {
    return !this.state.isDone && this.disagrees;
  }

  get predictedSplit() {
    const { split, labelPart } = this.reading() ?? {};
    const { label } = this;
    if (!split || label === UNLABELLED || split.some(([, topic]) => this.state.topics.includes(topic))) return split ?? null;
    return split.map(([first, topic], part) => [first, part === labelPart ? label : topic]);
  }

  /** The split that moving a change starts from. */
  get split() {
    return this.state.runs?.length > 1 ? this.state.runs : this.predictedSplit;
  }

  paint(previous) {
    const { models, version } = this.reader.data;
    const readings = models.map((_, model) => this.reading(model));
    const continues = previous?.card === this.card && sameTopics(previous.state, this.state);
    const marked = this.reader.cursor.wordsIn(this);
    const refusal = previous?.refusal !== this.refusal && this.refusal; // said once for a run
    const shown = readings.map((one) => (one?.runs.length > 1 ? one : one && [one.topics, one.runs]));
    const looks = JSON.stringify([this.state, this.isPending, this.refusal, shown, continues, marked, version, this.data.guessed, this.offer, this.data.sides, this.selectedTopic, this.reader.view.focus]);
    if (looks === this.#drawn) return;
    this.#drawn = looks;
    const { classList, dataset, style } = this.node;
    const { disagrees } = this;
    const isSetAside = this.state.status === SET_ASIDE;
    classList.toggle("continues", continues);
    classList.toggle("context", !this.isFocus);
    classList.toggle("pending", this.isPending);
    classList.toggle("refused", Boolean(this.refusal));
    classList.toggle("disagrees", disagrees);
    classList.toggle("asks", this.asks);
    classList.toggle("elsewhere", !this.isInFocus);
    classList.toggle("models-differ", readings.length > 1 && !sameTopics(readings[0], readings[1]));
    classList.toggle("has-set", this.state.topics?.length > 1);
    dataset.status = this.state.status;
    style.setProperty("--gold", this.reader.topics[this.label]?.colour ?? "var(--line)");
    this.#paintGutter(readings[0]);
    fill(
      this.texts,
      (readings.length ? readings : [null]).map((one) => this.#text(isSetAside ? null : one, marked)),
      this.#notes(),
      refusal && el("div.refusal", {}, el("b", {}, "Your edit was not saved."), refusal),
    );
    fill(this.margin, this.reader.data.hasGold && this.#offered(), this.#dissent(readings[0]));
  }

  /** Exactly what accepting would do. */
  #offered() {
    const { offer, state, disagrees } = this;
    if (!offer || (state.topics && !disagrees)) return null;
    const { chips, said } = offer.sentiment
      ? sentimentOfferChips(offer.sentiment, this.reader.topics)
      : offerChips(state, state.topics ? offer : { ...offer, guessed: this.data.guessed }, this.reader.topics, this.reader.data.allowsSeveral);
    const title = `Accept the suggestion: ${said}`;
    return el("button.suggestion", { title, tabIndex: -1 }, el("b", {}, disagrees ? "≠" : "→"), chips);
  }

  /** The model's topics that are neither gold nor offered, so that the tint has a name. */
  #dissent(reading) {
    const { state, offer } = this;
    if (state.status === SET_ASIDE || !reading || !state.topics) return null;
    const topics = beyond({ topics: beyond(reading, state) }, offer ?? {});
    if (!topics.length) return null;
    const name = spelt({ topics }, this.reader.topics);
    const sides = offer && !this.disagrees && el("span", {}, "Audit sides with gold");
    return el("div.dissent", { title: `The model predicts ${name}` }, el("span", {}, `Model: ${name}`), sides);
  }

  /** Said where accepting the split would not write what the tint shows. */
  #offeredSplit() {
    const split = this.predictedSplit;
    if (this.state.status === SET_ASIDE) return null;
    if (!split || split === this.reading().split || this.state.runs || this.state.isWhole) return null;
    const names = split.map(([, topic]) => this.reader.topics[topic].name);
    return el("div.offered-split", {}, `With the gold label, + splits it as ${names.join(" ▸ ")}`);
  }

  #paintGutter(reading) {
    const { topics, data } = this.reader;
    const { label } = this;
    const { status, runs = [], isWithheld } = this.state;
    const [mark, meaning] = STATUSES[data.isBlind && status === "changed" ? "confirmed" : status];
    const imported = this.data.imported ?? {};
    const gone = imported.topics?.length ? beyond(imported, this.state) : imported.topics;
    const isOther = gone && (gone.length > 0 || (!imported.topics.length && label !== UNLABELLED));
    const was = status === "changed" && !data.isBlind && isOther && spelt({ topics: gone }, topics);
    const others = [...new Set(runs.map(([, topic]) => topic))].filter((topic) => topics[topic] && !this.state.topics?.includes(topic));
    const shown = data.hasGold ? this.state : (reading ?? {});
    const chips = annotationChips({ ...shown, guessed: this.data.guessed }, topics, wrappingChip);
    if (data.hasGold && shown.topics?.length > 1)
      chips.forEach((chip, at) => {
        chip.topic = shown.topics[at];
        chip.classList.toggle("pointed", chip.topic === this.selectedTopic);
      });
    fill(
      this.gutter,
      el("span.status", { title: this.isPending ? "Saving…" : meaning, role: "img", "aria-label": meaning }, mark),
      el(
        "div.labels",
        {},
        isWithheld ? el("small", { title: WITHHELD }, "Your blind work") : (shown.topics || !data.isBlind) && chips,
        others.map((topic) => wrappingChip(topics[topic])),
        status === SET_ASIDE && el("small", {}, "Set aside"),
        was && el("s", { title: `Imported as ${spelt(imported, topics)}` }, was),
      ),
    );
  }

  #text(reading, marked) {
    const { topics, view } = this.reader;
    const { words } = this.data;
    const own = this.state.topics;
    const { runs: goldRuns = [], isWhole, decisions } = this.state;
    const goldTopics = wordTopics(goldRuns, words.length);
    const goldStarts = new Map(goldRuns.slice(1));
    // Once a reviewer has settled where this sentence changes, the model's own changes step back.
    const isSettled = isWhole || (goldRuns.length > 0 && (decisions || this.isPending));
    const runs = reading?.runs ?? [[0, UNLABELLED]];
    const named = new Set([...(own ?? []), ...(reading?.topics ?? []), ...goldRuns.map(([, topic]) => topic)]);
    const nodes = runs.map(([first, topic, isShift], at) => {
      const run = el("span.run", topics[topic] ? { "--topic": topics[topic].colour, "data-topic": topic } : {});
      const gold = goldTopics.slice(first, runs[at + 1]?.[0]);
      const agrees = Array.from(gold).every((one) => (topics[one] ? one === topic : own?.includes(topic)));
      if (own) run.classList.add(agrees ? "agrees" : "differs");
      if (view.focus.includes(topic)) run.classList.add("focused");
      const isQuiet = isShift || isSettled || goldStarts.get(first) === topic;
      if (at > 0 && isQuiet) run.append(el("span.shift", { title: `The model shifts to ${topics[topic].name} here` }));
      else if (at > 0) run.append(this.#changeTag(topics[topic], reading));
      else if (topics[topic] && !isSettled && this.#needsName(reading))
        run.append(el("span.lead", { "data-name": topics[topic].name }));
      if (run.querySelector("[data-name]")) named.add(topic);
      if (!named.has(topic) && own) run.classList.add("unnamed");
      for (let word = first; word < (runs[at + 1]?.[0] ?? words.length); word++) {
        const starting = topics[goldStarts.get(word)];
        if (starting) run.append(el("span.gold-change", { "--topic": starting.colour, "data-name": starting.name }));
        const node = document.createElement("span"); // not by `el`: a turn makes hundreds at once
        node.className = "word";
        node.word = word;
        node.textContent = words[word];
        if (this.data.found?.includes(word)) node.classList.add("found");
        if (topics[goldTopics[word]]) node.style.setProperty("--span", topics[goldTopics[word]].colour);
        if (marked && word >= marked.first && word <= marked.last)
          node.classList.add(marked.isSpan ? "chosen" : "pointed");
        run.append(node);
      }
      return run;
    });
    return el("p", { dir: "auto" }, nodes);
  }

  /** Colour is never the only cue: opening words are named unless the gutter or the margin names their topic. */
  #needsName({ runs, topic }) {
    const { models, hasGold } = this.reader.data;
    const isSplit = runs.length > 1 && !runs[1][2];
    return (isSplit || models.length > 1) && runs[0][1] !== (hasGold ? this.label : topic);
  }

  #changeTag({ name }, { percent, said }) {
    const title = said.endsWith("%")
      ? `Changes to ${name}. Of sentences like this one, ${said} hold a change.`
      : `A ${said} sign of a change to ${name}. ${this.reader.data.whyRanked}`;
    return el("span.change", { title, "--certainty": `${percent}%`, "data-name": name, "data-percent": said });
  }

  #notes() {
    const { comments = [], decisions = [], status } = this.state;
    const { topics } = this.reader;
    const words = { unsure: "unsure", aside: SET_ASIDE };
    const said = ({ reviewer, action, ...given }) => [reviewer, words[action] ?? annotationChips(given, topics)];
    const opinions = status === "conflict" || this.reader.data.origin === "adjudication" ? decisions.map(said) : [];
    return [
      this.#offeredSplit(),
      this.data.sides && !this.state.isWithheld && sidesLine(this.data.sides, this.state, topics, (side) => this.#take(side)),
      this.data.votes && votesLine(this.data.votes, topics),
      opinions.length > 0 &&
        el(
          "div.opinions",
          {},
          opinions.map(([who, what]) => el("span", {}, el("b", {}, who), what)),
        ),
      ...comments.map((comment) => this.#comment(comment)),
    ];
  }

  #take(side) {
    const { actions, cursor, root } = this.reader;
    root.focus({ preventScroll: true });
    cursor.select(this, this, false);
    actions.take(side);
    this.reader.paint();
  }

  #comment(comment) {
    const [who, text, id] = comment;
    const { data, actions, dialogs } = this.reader;
    const mayAmend = data.isEditable && id != null && (who === data.reviewer || data.amendsAnyComment);
    const button = (name, onclick) => el("button", { onclick, tabIndex: -1, "aria-label": `${name} the comment` }, name);
    const remove = () => {
      this.reader.root.focus({ preventScroll: true });
      actions.comment(this, "", id);
    };
    return el(
      "div.comment",
      {},
      el("span", { dir: "auto" }, el("b", {}, who), text),
      mayAmend && [button("Edit", () => dialogs.amend(this, comment)), button("Delete", remove)],
    );
  }
}
