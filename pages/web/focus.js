// Who has the keyboard. Keys are commands only while the text has the focus, and this module alone gives it unasked:
// when a text opens, and when a control is done with. It never does so under someone who is using a control.

const TEXT_BOX = "textarea, input:not([type=range], [type=radio], [type=checkbox], [type=file])";
const OPEN = ":is([aria-haspopup], [role=combobox])[aria-expanded=true], [role=dialog], [role=listbox], [role=menu]";
/** A click on one of these begins something. The last two lead to boxes or a dialog that the server has yet to draw. */
const BEGINS = `${TEXT_BOX}, select, summary, [role=grid], [aria-haspopup]:not([aria-expanded=true]),
  [class*=st-key-opens-], .leads-away`;
const ASKS_SERVER = "button:not([aria-haspopup]), a, label, input, [role=option], [role=slider]";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];
const ASK_MS = 30;
const PATIENCE_MS = 1000; // for a run of the page to begin. Not every click starts one
const HEADER_PIXELS = 56;

/** @type {HTMLElement | null} The document, the queue or the story. */
let text = null;
/** Whether a control is in use. It outlasts the control, which can vanish in the middle of a word. */
let isBusy = false;
/** @type {{at: number, awaitsRun: boolean} | null} When the text is to have the focus. */
let due = null;
let timer = 0;

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.composedPath()[0]);

/** @param {Element | null} node */
export const isTextBox = (node) => Boolean(node?.matches?.(TEXT_BOX));

/** Whether a dialog, a popover, a list or a menu is open. */
export const isCovered = () =>
  Boolean(text?.querySelector("dialog[open]")) || [...document.querySelectorAll(OPEN)].some((one) => one.checkVisibility());

/**
 * A select box keeps the focus after a choice, but is no longer written in.
 * @param {Element | null} node
 */
export const isWrittenIn = (node) => isTextBox(node) && !node?.matches("[role=combobox]");

/** @param {HTMLElement} node It is the page's text until `signal` ends that. @param {AbortSignal} signal */
export function holdKeys(node, signal) {
  text = node;
  node.tabIndex = -1;
  node.addEventListener("focus", () => ([isBusy, due] = [false, null]), { signal });
  signal.addEventListener("abort", () => text === node && (text = null));
}

/** @param {boolean} isNew Whether another text has opened. The same one takes the focus only if nothing has it. */
export function offerFocus(isNew) {
  const box = /** @type {HTMLElement} */ (document.activeElement);
  if (isNew && isWrittenIn(box)) box.scrollIntoView({ block: "center" }); // the text may have scrolled it away
  else if (!isBusy && (isNew || (!due && box === document.body))) giveBack();
}

/** Whatever a control was to open is there now. */
export function runEnded() {
  if (due) due.at = 0;
}

/** @param {boolean} awaitsRun Whether the control may have asked the server for something. */
function giveBack(awaitsRun = false) {
  [isBusy, due] = [false, { at: awaitsRun ? performance.now() + PATIENCE_MS : 0, awaitsRun }];
  settle();
}

function settle() {
  clearTimeout(timer);
  if (!due || !text) return;
  const isRunning = due.awaitsRun && document.querySelector("[data-test-script-state=running]");
  if (performance.now() >= due.at && !isRunning && !isCovered()) {
    text.focus({ preventScroll: true });
    if (text.matches(":focus")) due = null;
  }
  if (due) timer = setTimeout(settle, ASK_MS);
}

function keep() {
  [isBusy, due] = [true, null];
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const target = targetOf(event);
  if (MODIFIERS.includes(event.key)) return;
  if (target === text) [isBusy, due] = [event.key === "Tab", null];
  else if (event.isComposing) keep();
  else if (event.key === "Escape") giveBack();
  else if (event.key === "Enter" && isTextBox(target) && !target.matches("textarea")) {
    giveBack(true);
    // Afterwards, so that the box gets its Enter. Until the answer is there, keys then go nowhere.
    if (text && isWrittenIn(target) && !isCovered()) setTimeout(() => target.blur());
  } else if (event.key === "Enter" && !isTextBox(target)) isBusy &&= target === document.body;
  else if (target !== document.body || event.key === "Tab") keep();
}

/** @param {MouseEvent} event */
function clicked(event) {
  const [target, isInText] = [targetOf(event), Boolean(text?.contains(targetOf(event)))];
  if (target.closest?.(BEGINS) || isWrittenIn(document.activeElement)) keep();
  else if (event.type === "click" ? event.detail : !isInText) giveBack(!isInText && Boolean(target.closest?.(ASKS_SERVER)));
}

/** A box that has been scrolled out of sight must not go on taking keys. */
function scrolled() {
  const box = document.activeElement;
  if (box && isTextBox(box) && box.getBoundingClientRect().bottom < HEADER_PIXELS && !isCovered()) giveBack();
}

const early = { capture: true };
addEventListener("keydown", pressed, early);
addEventListener("pointerdown", (event) => !text?.contains(targetOf(event)) && keep(), early);
addEventListener("pointerup", clicked, early); // an option is gone before its click
addEventListener("click", clicked, early);
addEventListener("scroll", scrolled, early);
