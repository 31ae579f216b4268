// A button that fetches a file afresh, once every edit made in this browser is saved or cannot be.
import { component, el } from "./dom.js";
import { outbox, request } from "./outbox.js";
import { watched } from "./working.js";

const PATIENCE_MS = 600000;
const KEPT_MS = 60000;

async function allSaved() {
  while (outbox.pending.length && !outbox.fault) {
    await new Promise((resolve) => outbox.addEventListener("change", resolve, { once: true }));
  }
}

export default component((root) => {
  const button = el("button.download");
  const problem = el("p.problem", { role: "alert" });
  const done = el("p.done", { role: "status" });
  const isBusy = () => button.ariaDisabled === "true";
  root.append(button, problem, done);
  let data;

  button.onclick = async () => {
    if (isBusy()) return;
    // Not `disabled`, which would take the focus away.
    Object.assign(button, { ariaDisabled: "true", textContent: "Preparing…" });
    problem.textContent = done.textContent = "";
    try {
      await allSaved();
      const waiting = outbox.pending.length;
      const response = await watched((tab) => request("download", { ...data.request, tab }, PATIENCE_MS));
      const href = URL.createObjectURL(await response.blob());
      const name = decodeURIComponent(response.headers.get("X-File-Name"));
      el("a", { href, download: name }).click();
      done.textContent = `✓ ${name}`;
      if (waiting) {
        const edits = waiting === 1 ? "1 edit that is" : `${waiting} edits that are`;
        problem.textContent = `This file lacks ${edits} not saved yet. Download it again once all is saved.`;
      }
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    } catch (error) {
      problem.textContent = error.message;
    }
    Object.assign(button, { ariaDisabled: "false", textContent: data.label });
  };

  return {
    update(given) {
      data = given;
      if (!isBusy()) button.textContent = data.label;
    },
  };
});
