// A button that fetches a file afresh, once every edit made in this browser is saved.
import { component, el } from "./dom.js";
import { outbox, request } from "./outbox.js";

const PATIENCE_MS = 600000;
const KEPT_MS = 60000;

async function allSaved() {
  while (outbox.pending.length) {
    if (outbox.fault) throw new Error("Some edits are not saved yet, so the file would lack them.");
    await new Promise((resolve) => outbox.addEventListener("change", resolve, { once: true }));
  }
}

export default component((root) => {
  const button = el("button.download");
  const problem = el("p.problem", { role: "alert" });
  root.append(button, problem);
  let data;

  button.onclick = async () => {
    Object.assign(button, { disabled: true, textContent: "Preparing…" });
    problem.textContent = "";
    try {
      await allSaved();
      const response = await request("download", data.request, PATIENCE_MS);
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download: decodeURIComponent(response.headers.get("X-File-Name")) }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    } catch (error) {
      problem.textContent = error.message;
    }
    Object.assign(button, { disabled: false, textContent: data.label });
  };

  return {
    update(given) {
      data = given;
      if (!button.disabled) button.textContent = data.label;
    },
  };
});
