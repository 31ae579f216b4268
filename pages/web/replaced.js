// When a run makes a control anew, Streamlit keeps the old one after it until that run ends. The page would jump.

const CONTROL = ":is(input, textarea, nav, [role$=group])[aria-label], [data-testid^=stBaseButton]";

/** @param {Element | null} box */
function labelOf(box) {
  const control = box?.matches(".stElementContainer") ? box.querySelector(CONTROL) : null;
  return control?.ariaLabel || control?.textContent;
}

function hideReplaced() {
  for (const box of document.querySelectorAll(".stElementContainer[data-stale=true], [data-replaced]")) {
    const label = box.matches("[data-stale=true]") && labelOf(box);
    box.toggleAttribute("data-replaced", Boolean(label) && label === labelOf(box.previousElementSibling));
  }
}

const changes = { subtree: true, childList: true, attributeFilter: ["data-stale"] };
new MutationObserver(hideReplaced).observe(document.body, changes); // it is called before the next frame is painted
