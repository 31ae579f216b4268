// The reader's dialogs. Each takes the focus at once, so that the next key of a fast typist lands in it.
import { el, fill, topicChip } from "../dom.js";
import { draft, keepDraft } from "../drafts.js";
import { post } from "../outbox.js";
import { COMMANDS, isOffered, keyName } from "./keys.js";
import { wholeLegend } from "./legend.js";
import { matching, shortChip, underHeadings } from "./picker.js";
import { STATUSES } from "./row.js";

const MODIFIER = /Mac/.test(navigator.platform) ? "⌘" : "Ctrl";

export const addTopicButton = ({ send }) => el("button.add.leads-away", { onclick: () => send("topics") }, "Add a topic…");

export class Dialogs {
  #update = null;

  constructor(reader) {
    this.reader = reader;
    this.node = el("dialog");
    // A drag that ends outside is a click on the backdrop too.
    let isPressedOutside = false;
    this.node.onpointerdown = ({ target }) => (isPressedOutside = target === this.node);
    this.node.onclick = ({ target }) => {
      const box = this.node.querySelector("textarea, input");
      if (target !== this.node) return;
      if (isPressedOutside && !box?.matches("textarea")) this.close();
      else box?.focus();
    };
    this.node.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key !== "Escape" || event.isComposing) return;
      event.preventDefault();
      this.close();
    };
    this.node.oncancel = () => this.close();
  }

  get isOpen() {
    return this.node.open;
  }

  close() {
    if (!this.node.open) return;
    this.node.close();
    this.reader.resume();
  }

  /** A box opens even with nothing selected, to catch what is typed. Its sentence may arrive later. */
  update() {
    if (this.isOpen) this.#update?.();
  }

  findTopic() {
    const { actions } = this.reader;
    let { topics } = this.reader;
    const list = el("div.choices");
    let found = [];
    let at = 0;
    const choose = (number, event) => {
      actions.pick(number, event);
      this.close();
    };
    const show = () => {
      fill(
        list,
        underHeadings(topics, found, (number) =>
          el(
            "button",
            { onclick: (event) => choose(number, event), tabIndex: -1, "aria-pressed": number === found[at] },
            shortChip(topics[number]),
          ),
        ),
      );
      if (!found.length) fill(list, el("p.muted", {}, "No topic has that name."), addTopicButton(this.reader));
      list.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
    };
    const oninput = () => {
      found = matching(topics, input.value);
      at = 0;
      show();
    };
    const onkeydown = (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!found.length || !(by || event.key === "Enter")) return;
      event.preventDefault();
      if (!by) return choose(found[at], event);
      at = (at + by + found.length) % found.length;
      show();
    };
    const input = el("input", { placeholder: "Type a topic's name", "aria-label": "Topic", oninput, onkeydown });
    const key = (name) => el("kbd", {}, name);
    const hint = this.reader.data.allowsSeveral && el("p.hint.muted", {}, key("↵"), " replaces the topics. ", key("⇧↵"), " adds or removes one.");
    this.#open("Choose a topic", input, list, hint);
    oninput();
    this.#update = () => {
      if (JSON.stringify(topics) === JSON.stringify(this.reader.topics)) return;
      ({ topics } = this.reader);
      oninput();
    };
  }

  comment() {
    const { cursor, actions } = this.reader;
    this.#write(() => {
      const [row] = cursor.rows;
      if (!row) return { title: "Comment", obstacle: "No sentence is selected." };
      return { ...this.#about(row, "Comment", "new"), save: (text) => actions.comment(row, text) };
    });
  }

  amend(row, [, value, id]) {
    const { cursor, actions } = this.reader;
    cursor.select(row, row, false);
    this.reader.paint();
    const save = (text) => text !== value && actions.comment(row, text, id);
    this.#write(() => ({ ...this.#about(row, "Edit the comment", id), value, save, hint: "Save it empty to delete it." }));
  }

  /** With no comment to edit, it starts one, so that what is typed next has a box. */
  amendLast() {
    const { cursor, data } = this.reader;
    const [row] = cursor.rows;
    const own = row?.state.comments?.findLast(([who, , id]) => who === data.reviewer && id != null);
    if (own) this.amend(row, own);
    else this.comment();
  }

  guideline(number) {
    const { topics, data } = this.reader;
    const save = async (text) => {
      await post("guideline", { corpus: data.corpus, topic: number, text });
      if (this.reader.data.corpus === data.corpus) this.reader.topics[number].guideline = text;
    };
    const { name, guideline: value } = topics[number];
    this.#write(() => ({ title: `Guideline for ${name}`, name: `guideline ${data.corpus} ${number}`, value, save }));
  }

  help() {
    const line = (sign, meaning) => el("div", {}, el("span", {}, sign), meaning);
    const { data } = this.reader;
    const offered = Object.entries(COMMANDS).filter(([command]) => isOffered(command, data));
    const keys = offered.map(([, [names, meaning]]) =>
      line(
        names.map((name) => el("kbd", {}, keyName(name))),
        meaning,
      ),
    );
    this.#open(
      "Keys",
      el("div.help", {}, keys),
      el(
        "p.muted",
        {},
        "A topic's own key stands beside its name. ",
        data.allowsSeveral && "With Shift or Alt, it adds or removes that topic. ",
        "With the mouse, drag over words to select a span, or over sentences to select a run.",
      ),
      el("footer", {}, el("button", { onclick: () => this.close() }, "Close")),
    );
  }

  legend() {
    this.#open("Legend", wholeLegend(STATUSES, this.reader.data), el("footer", {}, el("button", { onclick: () => this.close() }, "Close")));
  }

  #about(row, verb, id) {
    const { isEditable, readOnlyReason, isBlind, reviewer } = this.reader.data;
    const isContext = isBlind && !row.isFocus;
    return {
      title: `${verb} on sentence ${row.data.number}`,
      name: `comment ${reviewer} ${row.name} ${id}`,
      quote: row.data.words.join(""),
      obstacle: isEditable ? isContext && "This sentence is only there as context." : readOnlyReason,
    };
  }

  /**
   * A box for some lines of text. `describe` returns its `title`, the `name` of its draft, and `save` or an `obstacle`.
   * If `save` is slow, the dialog waits for it; if it fails, the text stays with the reason under it.
   */
  #write(describe) {
    let subject = {};
    const problem = el("span.problem", { role: "alert" });
    const quote = el("p.quote", { dir: "auto" });
    const oninput = () => subject.name && keepDraft(subject.name, area.value === (subject.value ?? "") ? null : area.value);
    const submit = () => {
      if (subject.obstacle) return;
      // Not `maxLength`, which cuts a pasted text short without a word.
      const { length } = [...area.value.trim()];
      if (length > 5000) {
        problem.textContent = `This can have 5,000 characters, and has ${length.toLocaleString("en")}. Shorten it.`;
        return;
      }
      const done = () => {
        keepDraft(subject.name, null);
        if (area.isConnected) this.close();
      };
      const saving = subject.save(area.value.trim());
      if (saving instanceof Promise) saving.then(done, (error) => (problem.textContent = error.message));
      else done();
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      event.preventDefault();
      submit();
    };
    const area = el("textarea", { rows: 5, dir: "auto", onkeydown, oninput });
    const close = el("button", { onclick: () => this.close(), title: "The draft is kept" }, "Close ", el("kbd", {}, "Esc"));
    const save = el("button", { onclick: submit }, "Save ", el("kbd", {}, `${MODIFIER} ↵`));
    const update = () => {
      const before = subject;
      subject = describe();
      if (subject.name && !before.name) area.value = (draft(subject.name) ?? subject.value ?? "") + area.value;
      oninput();
      for (const node of [this.node, area]) node.setAttribute("aria-label", subject.title);
      this.node.querySelector("h2").textContent = subject.title;
      Object.assign(quote, { textContent: subject.quote ?? "", hidden: !subject.quote });
      area.placeholder = subject.hint ?? "";
      problem.textContent = subject.obstacle || "";
      save.disabled = Boolean(subject.obstacle);
    };
    this.#open("", quote, area, el("footer", {}, problem, close, save));
    (this.#update = update)();
  }

  #open(title, ...content) {
    this.#update = null;
    this.node.setAttribute("aria-label", title);
    fill(this.node, el("div", {}, el("h2", {}, title), content));
    this.node.showModal();
  }
}
