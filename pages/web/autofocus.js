// Streamlit's text boxes cannot ask for the focus themselves, and forget their text when their dialog is closed.
import { component } from "./dom.js";
import { takeTypedAhead } from "./typing.js";

const ASK_MS = 50;
const drafts = new Map(); // in memory alone: a pasted text is not stored

export default component(() => {
  let timer = null;
  return {
    update({ selector, draft }) {
      timer ??= setInterval(() => {
        const box = document.querySelector(selector);
        box?.focus();
        if (!box || document.activeElement !== box) return;
        clearInterval(timer);
        const text = (drafts.get(draft) ?? "") + takeTypedAhead();
        box.addEventListener("input", () => drafts.set(draft, box.value));
        if (drafts.has(draft)) box.select(); // a dialog that is reopened at once may still have it
        // As if typed, since React ignores a value that is assigned.
        if (text) document.execCommand("insertText", false, text);
      }, ASK_MS);
    },
    destroy: () => clearInterval(timer),
  };
});
