// The second click of a double click must not act on whatever the first has brought in its place.
import { targetOf } from "./focus.js";

const LAYER = "dialog, [role=dialog], [data-testid=stDialog], [role=listbox], [role=menu]";
const ACTS_ONCE = "[data-testid^=stBaseButton-primary], [class*=st-key-withdraw-] button, .reader button:not(.repeats)";
const DOUBLE_MS = 500;
const DOUBLE_PIXELS = 5;

/** @type {{at: number, x: number, y: number, layer: EventTarget | undefined} | null} The last press that counted. */
let first = null;
let hasLayerChanged = false;
let isIgnored = false;

/** @param {MouseEvent} event A pointer event does not say which click it is, so that goes by time and place. */
function pressed(event) {
  const { timeStamp: at, clientX: x, clientY: y } = event;
  const layer = event.composedPath().find((node) => node instanceof Element && node.matches(LAYER));
  const isSecond = first !== null && at - first.at < DOUBLE_MS && Math.hypot(x - first.x, y - first.y) < DOUBLE_PIXELS;
  hasLayerChanged = layer !== first?.layer;
  isIgnored = isSecond && hasLayerChanged;
  if (!isIgnored) first = { at, x, y, layer };
}

/** @param {MouseEvent} event */
function filter(event) {
  if (event.type === "pointerdown") pressed(event);
  if (event.type === "click" && !event.detail) return; // made by a key
  if (event.detail > 1 && (hasLayerChanged || targetOf(event).closest?.(ACTS_ONCE))) isIgnored = true;
  if (!isIgnored) return;
  event.stopImmediatePropagation();
  if (event.type !== "pointerdown") event.preventDefault(); // which also leaves the focus where it is
}

for (const type of /** @type {const} */ (["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]))
  addEventListener(type, filter, { capture: true });
