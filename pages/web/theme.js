// Streamlit stores the chosen theme under the path at which the tab was loaded, so a reload on another page lost it.

const loadedAt = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href).pathname;
/** @param {string} path */
const nameAt = (path) => `stActiveTheme-${path}-v2`;

/** @type {string[]} */
let paths = [];
/** @type {string | null} */
let shared = null;

function share() {
  try {
    const chosen = localStorage.getItem(nameAt(loadedAt));
    if (chosen === null || chosen === shared || !paths.length) return;
    shared = chosen;
    for (const path of paths) localStorage.setItem(nameAt(path), chosen);
  } catch {
    // A browser without storage keeps no theme.
  }
}

/** @param {string[]} all The paths of the app's pages. */
export function shareTheme(all) {
  paths = all;
  share();
}

// A tab hears nothing of its own writes to the storage.
for (const type of ["click", "keyup"]) addEventListener(type, () => setTimeout(share), { capture: true });
addEventListener("pagehide", share);
