// Building the DOM. Text only ever goes in as text nodes, so users' text stays text.

/** el("p.note", {title: "…", onclick}, "text", child). Null and false children are left out. */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key.includes("-")) node.setAttribute(key, value);
    else node[key] = value;
  }
  for (const child of children.flat()) if (isShown(child)) node.append(child);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(isShown));
}

const isShown = (child) => child || child === 0;

/** As `fill`, for nodes without listeners. Equal content stays, which spares the browser a layout. */
export function refill(node, ...children) {
  const fresh = el("div", {}, ...children);
  if (fresh.innerHTML !== node.innerHTML) fill(node, ...fresh.childNodes);
}

/** A topic's name with its colour. `topic` is undefined for a sentence with no label. */
export function topicChip(topic) {
  if (!topic) return el("span.topic.muted", {}, el("span", {}, "no label"));
  return el("span.topic", { "--topic": topic.colour, title: topic.name }, el("span", {}, topic.name));
}

/** A real link, which a plain click follows without reloading the app. */
export function reviewLink({ link, place }, send, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    send("open", place);
  };
  return el("a", { href: link, onclick }, ...children);
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * The entry point of a component. Streamlit calls it again on every rerun, so `create(root, send)` runs
 * once and returns `{update(data), destroy()}`; scroll position and focus then survive.
 */
export function component(create) {
  const mounted = new WeakMap();
  return ({ parentElement, data, setStateValue }) => {
    if (!mounted.has(parentElement)) {
      const root = el("div.root");
      parentElement.append(root);
      const instance = { root };
      // State, not a trigger: triggers are dropped during a rerun. The time makes a repeated value a change.
      instance.view = create(root, (event, value) => instance.setState(event, { value, at: Date.now() }));
      mounted.set(parentElement, instance);
    }
    const instance = mounted.get(parentElement);
    instance.setState = setStateValue;
    instance.view.update(JSON.parse(new TextDecoder().decode(data)));
    const call = (instance.call = Symbol());
    return () => {
      if (instance.call !== call) return; // Streamlit also cleans up a call that a later one has overtaken
      instance.view.destroy?.();
      instance.root.remove();
      mounted.delete(parentElement);
    };
  };
}
