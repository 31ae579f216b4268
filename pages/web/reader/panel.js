// Beside the text: what can be done with the selection, the topics with their keys, a guideline, and metadata.
import { counted, el, fill, refill, topicChip } from "../dom.js";
import { outbox } from "../outbox.js";
import { addTopicButton } from "./dialogs.js";
import { COMMANDS, isOffered, keyName, run } from "./keys.js";
import { listed, shortChip, underHeadings } from "./picker.js";
import { toKeep } from "./rules.js";

const SAID_MS = 5000;
const REPEATING = ["undo", "redo", "previous", "next", "splitLeft", "splitRight", "sentiment"]; // each of two quick clicks counts

export class Panel {
  #buttons = {};
  #topicButtons = [];
  #row = null;
  #pointed = null;
  #guidelineShown = null;
  #metadataShown = null;
  #hasSaved = false;
  #timer = 0;

  constructor(reader) {
    this.reader = reader;
    this.target = el("b.target");
    this.saving = el("span.saving", { role: "status" });
    this.said = el("div.said", { role: "status", hidden: true });
    const grid = (name, labels) =>
      el(
        `div.${name}`,
        {},
        Object.entries(labels).map((entry) => this.#button(...entry)),
      );
    this.commands = grid("commands", { keep: "Keep", accept: "Accept", unsure: "Unsure", undo: "Undo" });
    this.sets = grid("sets", { noTopic: "No topic", sentiment: "Sentiment" });
    this.hint = el("p.hint.muted", {}, el("kbd", {}, "⇧"), " and a key adds or removes");
    this.splits = grid("splits", { acceptSplit: "Split", rejectSplit: "Whole", splitLeft: "◂", splitRight: "▸" });
    this.topics = el("div.topics", { role: "toolbar", ariaOrientation: "vertical", ariaLabel: "Topics" });
    this.topics.onkeydown = (event) => this.#rove(event);
    this.guideline = el("div.guideline");
    this.metadata = el("dl.metadata", { hidden: true, tabIndex: 0, ariaLabel: "Other columns of the sentence" });
    this.head = el("header", {}, this.target, this.saving);
    const rest = { comment: "Comment", redo: "Redo", aside: "Set aside", clear: "Reset", previous: "Up", next: "Down" };
    const more = el("div.more", { hidden: true }, grid("commands", { ...rest, main: "Main" }), this.splits);
    const onclick = () => opener.setAttribute("aria-expanded", !(more.hidden = !more.hidden));
    const opener = el("button", { onclick, "aria-expanded": false, "aria-label": "More commands" }, "More");
    const foot = grid("foot", { find: "Find", help: "Keys" });
    foot.prepend(opener);
    this.editing = [this.head, this.commands, foot];
    this.node = el(
      "aside.panel",
      { "aria-label": "Labelling" },
      this.head,
      this.commands,
      this.sets,
      foot,
      more,
      this.hint,
      this.topics,
      this.guideline,
      this.metadata,
      this.said,
    );
    this.node.onpointerleave = () => this.#point(null);
  }

  update() {
    const { topics, actions, data } = this.reader;
    this.#topicButtons = topics.map((topic, number) => {
      const onclick = (event) => {
        actions.pick(number, event);
        this.reader.paint();
      };
      const point = () => this.#point(number);
      const key = data.hasGold && el("kbd", {}, topic.key || "/");
      return el(
        "button",
        { tabIndex: -1, onclick, onpointermove: point, onfocus: point },
        shortChip(topic),
        data.allowsSeveral && data.hasGold && el("span.toggle", { title: "Add or remove", ariaHidden: "true" }),
        key,
      );
    });
    fill(
      this.topics,
      underHeadings(topics, listed(topics), (number) => this.#topicButtons[number]),
    );
    const first = this.topics.querySelector("button:not([hidden])");
    if (first) first.tabIndex = 0;
    else if (data.isEditable)
      fill(this.topics, el("p.muted", {}, "There are no topics yet."), addTopicButton(this.reader));
    for (const node of this.editing) node.hidden = !data.hasGold;
    for (const command of ["noTopic", "main", "sentiment"]) this.#buttons[command].hidden = !isOffered(command, data);
    this.#buttons.accept.hidden = data.isBlind;
    this.sets.hidden = !data.hasGold || !(data.allowsSeveral || data.showsSentiment);
    this.#buttons.keep.hidden = data.isBlind && this.sets.hidden;
    this.hint.hidden = !data.hasGold || !data.allowsSeveral;
    this.guideline.hidden = !first;
    if (!topics[this.#pointed]) this.#pointed = null;
    this.#guidelineShown = null;
    fill(this.guideline);
  }

  paint() {
    const { cursor, data, topics } = this.reader;
    const [row, ...more] = cursor.rows;
    if (row !== this.#row) {
      [this.#row, this.#pointed] = [row, null];
      this.#reveal(this.#topicButtons[row?.label]);
    }
    const span = row && cursor.wordsIn(row);
    const sentences = more.length ? counted(cursor.rows.length, "sentence") : row && `Sentence ${row.data.number}`;
    const words = span?.isSpan && `${counted(span.last - span.first + 1, "word")}: choose a topic`;
    refill(this.target, words || sentences || "Nothing selected");
    const mayEdit = data.isEditable && Boolean(row);
    const hasSplit = mayEdit && !more.length && Boolean(row.split);
    const enabled = {
      keep: mayEdit && (!data.isBlind || !this.sets.hidden) && Boolean(toKeep(row.state)),
      accept: mayEdit && Boolean(row.offer),
      noTopic: mayEdit,
      main: mayEdit && !more.length && row.state.topics?.length > 1,
      sentiment: mayEdit && !more.length && row.state.topics?.length > 0,
      ...{ unsure: mayEdit, aside: mayEdit, comment: mayEdit, clear: mayEdit, find: mayEdit },
      ...{ undo: data.isEditable, redo: data.isEditable },
      ...{ acceptSplit: hasSplit, rejectSplit: hasSplit, splitLeft: hasSplit, splitRight: hasSplit },
    };
    for (const [command, isEnabled] of Object.entries(enabled)) this.#buttons[command].disabled = !isEnabled;
    this.#topicButtons.forEach((button, topic) => button.setAttribute("aria-pressed", Boolean(row?.state.topics?.includes(topic))));
    this.#paintSaving();
    this.#paintMetadata(more.length ? undefined : row?.data.metadata);
    const shown = this.#pointed ?? [row?.selectedTopic, row?.suggestion].find((topic) => topics[topic]);
    if (shown !== undefined) this.#paintGuideline(shown);
  }

  say(message) {
    Object.assign(this.said, { textContent: message, hidden: false });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.said.hidden = true), SAID_MS);
  }

  #button(command, label) {
    const [[key], title] = COMMANDS[command];
    const onclick = () => run(this.reader, command);
    this.#buttons[command] = el(
      REPEATING.includes(command) ? "button.repeats" : "button",
      { title, onclick, "aria-label": /\w/.test(label) && !title.includes(label) ? `${label}: ${title}` : title },
      el("span", {}, label),
      el("kbd", { "data-key": keyName(key) }),
    );
    return this.#buttons[command];
  }

  /** The list is one stop of the Tab key, and the arrows move in it. */
  #rove(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const buttons = [...this.topics.querySelectorAll("button:not([hidden])")];
    const next = buttons[buttons.indexOf(event.target) + by];
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }

  /** Scroll a long list to a topic, but not under the pointer. In the next frame, which has a layout anyway. */
  #reveal(button) {
    requestAnimationFrame(() => {
      const list = this.topics;
      if (!button || list.scrollHeight <= list.clientHeight || this.node.matches(":hover")) return;
      const [own, frame] = [button, list].map((node) => node.getBoundingClientRect());
      const bottom = Math.min(frame.bottom, innerHeight);
      if (own.top < frame.top || own.bottom > bottom) list.scrollTop += (own.top + own.bottom - frame.top - bottom) / 2;
    });
  }

  #point(topic) {
    this.#pointed = topic;
    this.paint();
  }

  #paintSaving() {
    const waiting = outbox.pending.length;
    this.#hasSaved ||= waiting > 0;
    const state = !waiting
      ? this.#hasSaved && !outbox.wasRefused
        ? "saved"
        : "idle"
      : outbox.fault
        ? "failed"
        : "saving";
    const text = { idle: "", saved: "✓ Saved", saving: "Saving…", failed: `${waiting} not saved` }[state];
    this.saving.dataset.state = state;
    refill(this.saving, this.reader.data.isEditable ? text : "Read only");
  }

  #paintMetadata(pairs) {
    if (pairs === this.#metadataShown) return;
    this.#metadataShown = pairs;
    this.metadata.hidden = !pairs;
    const cell = (tag, text) => el(tag, { title: text }, el("bdi", {}, text));
    fill(
      this.metadata,
      (pairs ?? []).flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]),
    );
  }

  #paintGuideline(number) {
    const topic = this.reader.topics[number];
    if (this.#guidelineShown === `${number} ${topic.guideline}`) return;
    this.#guidelineShown = `${number} ${topic.guideline}`;
    const edit = el(
      "button",
      { onclick: () => this.reader.dialogs.guideline(number), "aria-label": "Edit the guideline" },
      "Edit",
    );
    const text = topic.guideline ? el("p", { dir: "auto" }, topic.guideline) : el("p.muted", {}, "No guideline yet.");
    fill(this.guideline, el("div", {}, topicChip(topic), edit), text);
  }
}
