// The keys. One table drives the keyboard, the help and the hints on buttons.

const withSets = (data) => data.allowsSeveral;
const withSentiment = (data) => data.showsSentiment;

/**
 * [keys, what the help says, what it does, and perhaps in which corpora it is offered].
 * With Shift, a key is written "⇧" and then the key.
 */
export const COMMANDS = {
  next: [["j", "ArrowDown"], "Next", ({ cursor }) => cursor.next()],
  previous: [["k", "ArrowUp"], "Previous", ({ cursor }) => cursor.previous()],
  nextDoubt: [["]"], "Next disagreement (≠)", (reader) => toDisagreement(reader, 1)],
  previousDoubt: [["["], "Previous disagreement", (reader) => toDisagreement(reader, -1)],
  extendDown: [["⇧j", "⇧ArrowDown"], "Select the next sentence too", ({ cursor }) => cursor.extend(1)],
  extendUp: [["⇧k", "⇧ArrowUp"], "Select the previous sentence too", ({ cursor }) => cursor.extend(-1)],
  nextDocument: [["n"], "Next document", ({ actions }) => actions.turn(1)],
  previousDocument: [["p"], "Previous document", ({ actions }) => actions.turn(-1)],
  keep: [["Enter"], "Keep the label", ({ actions }) => actions.keep()],
  accept: [["a"], "Accept the suggestion", ({ actions }) => actions.accept()],
  takeFirst: [["<"], "Take the first side's label", ({ actions }) => actions.take(0), (data) => data.sides > 1],
  takeSecond: [[">"], "Take the other source's label", ({ actions }) => actions.take(1), (data) => data.sides > 0],
  find: [["/"], "Find a topic by name", ({ dialogs }) => dialogs.findTopic()],
  noTopic: [["⇧n"], "No topic", ({ actions }) => actions.noTopic(), withSets],
  nextTopic: [[";"], "Select the sentence's next topic", ({ actions }) => actions.selectNextTopic(), withSets],
  main: [["⇧p"], "Make the selected topic the main one", ({ actions }) => actions.makeMain(), withSets],
  sentiment: [["'"], "Change the selected topic's sentiment", ({ actions }) => actions.nextSentiment(), withSentiment],
  unsure: [["u"], "Unsure", ({ actions }) => actions.unsure()],
  aside: [["⇧x", "Delete"], "Set aside, until it is labelled again", ({ actions }) => actions.setAside()],
  comment: [["c"], "Comment", ({ dialogs }) => dialogs.comment()],
  amend: [["⇧c"], "Edit or delete your last comment here", ({ dialogs }) => dialogs.amendLast()],
  clear: [["Backspace"], "Withdraw your decision", ({ actions }) => actions.clear()],
  undo: [["z"], "Undo", ({ actions }) => actions.undo()],
  redo: [["y", "⇧z"], "Redo", ({ actions }) => actions.redo()],
  acceptSplit: [["+", "="], "Accept a change inside the sentence", ({ actions }) => actions.acceptSplit()],
  rejectSplit: [["-"], "Reject it: the sentence is on one topic", ({ actions }) => actions.rejectSplit()],
  splitLeft: [[","], "Move the change one word back", ({ actions }) => actions.moveSplit(-1)],
  splitRight: [["."], "Move the change one word on", ({ actions }) => actions.moveSplit(1)],
  wordRight: [["ArrowRight"], "Inspect the next word", (reader) => stepWord(reader, 1, false)],
  wordLeft: [["ArrowLeft"], "Inspect the previous word", (reader) => stepWord(reader, -1, false)],
  spanRight: [["⇧ArrowRight"], "Select words, to label a span", (reader) => stepWord(reader, 1, true)],
  spanLeft: [["⇧ArrowLeft"], "The same, backwards", (reader) => stepWord(reader, -1, true)],
  escape: [["Escape"], "Back to the text, with one whole sentence selected", returnToText],
  help: [["?"], "Show these keys", ({ dialogs }) => dialogs.help()],
};

const SYMBOLS = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Enter: "↵",
  Escape: "Esc",
  Backspace: "⌫",
  Delete: "Del",
};
export const keyName = (key) => key.replace(/[A-Z]\w+/, (name) => SYMBOLS[name]);

const BY_KEY = new Map(Object.entries(COMMANDS).flatMap(([name, [keys]]) => keys.map((key) => [key, name])));

export const isOffered = (command, data) => Boolean(COMMANDS[command][3]?.(data) ?? !COMMANDS[command][3]);

export function run(reader, command) {
  COMMANDS[command][2](reader);
  reader.paint();
}

function toDisagreement({ cursor, panel, data }, by) {
  if (data.isAudited === false) panel.say("The audit has not judged these labels yet.");
  else if (!cursor.toDisagreement(by)) panel.say(`There is no disagreement further ${by > 0 ? "down" : "up"}.`);
}

function returnToText({ cursor }) {
  if (cursor.rows[0]) cursor.select(cursor.rows[0]);
}

function stepWord(reader, by, isSpan) {
  const { cursor, wordCard } = reader;
  const isBackwards = reader.root.querySelector(".row.selected p:dir(rtl)");
  cursor.stepWord(isBackwards ? -by : by, isSpan);
  reader.paint();
  if (cursor.words && !isSpan) wordCard.show(cursor.words.row, cursor.words.head);
}

function spelled({ key, shiftKey }) {
  if (key.length > 1) return (shiftKey ? "⇧" : "") + key;
  return (shiftKey && /[a-z]/i.test(key) ? "⇧" : "") + key.toLowerCase();
}

/** The topic whose key is pressed with Shift or Alt. Either can change what the key types, so its place counts too. */
function toggled({ topics, data }, event) {
  const key = spelled(event);
  if (!data.allowsSeveral || event.ctrlKey || event.metaKey || !(event.shiftKey || event.altKey)) return -1;
  // A command comes first, and so does a digit on a keyboard that needs Shift for it.
  if (event.altKey ? /^[[\]]$/.test(key) : BY_KEY.has(key) || /^\d$/.test(key)) return -1;
  const plain = /^⇧?([a-z\d])$/.exec(key)?.[1] ?? /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  return topics.findIndex((one) => one.offered && plain && one.key === plain);
}

/** Keys count only while the text itself has the focus, which `focus.js` gives it. */
export function listenToKeys(reader, signal) {
  let held = null; // a key that went down elsewhere, such as the Enter that closed a box, must not repeat here
  function pressed(event) {
    if (!event.key || event.target !== reader.root || (event.repeat && event.code !== held)) return;
    held = event.code;
    const key = spelled(event);
    const among = toggled(reader, event);
    if (among >= 0) {
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) reader.actions.toggle(among);
      return reader.paint();
    }
    // Many keyboards need AltGr, or Option on a Mac, for the square brackets.
    const hasModifier = event.metaKey || (event.altKey ? !/^[[\]]$/.test(key) : event.ctrlKey);
    if (hasModifier && (event.altKey || !/^⇧?z$/.test(key))) return;
    const command = BY_KEY.get(key);
    const topic = reader.topics.findIndex((one) => one.key === key);
    if (!command && !reader.topics[topic]?.offered) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
    if (command) return run(reader, command);
    reader.actions.choose(topic);
    reader.paint();
  }
  reader.root.addEventListener("keydown", pressed, { signal });
  reader.root.addEventListener("blur", () => (held = null), { signal });
}
