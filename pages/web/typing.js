// What is typed between the click on a button and the text box that it opens, which the server has yet to draw.
import { isTextBox, targetOf } from "./focus.js";

/** @type {string | null} Null while no box is awaited. */
let ahead = null;

/** Returns what was typed ahead of its box, once. */
export function takeTypedAhead() {
  const text = ahead ?? "";
  ahead = null;
  return text;
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const { key = "", ctrlKey, metaKey } = event;
  if (key === "Escape" || key === "Tab") ahead = null;
  if (ahead === null || isTextBox(targetOf(event)) || ctrlKey || metaKey || !/^(.|Enter|Backspace)$/u.test(key)) return;
  event.preventDefault(); // or a space would press the button again
  ahead = key === "Backspace" ? ahead.slice(0, -1) : ahead + (key === "Enter" ? "\n" : key);
}

const early = { capture: true };
addEventListener("keydown", pressed, early);
// A Streamlit button whose key starts with "opens-box" leads to a text box.
addEventListener("click", (event) => (ahead = targetOf(event).closest?.("[class*=st-key-opens-box]") ? "" : null), early);
addEventListener("paste", (event) => {
  if (ahead !== null && !isTextBox(targetOf(event))) ahead += event.clipboardData?.getData("text") ?? "";
});
