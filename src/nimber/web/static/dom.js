// Elements are built only here, and a string among their children is always text.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onkeydown"];

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat().filter((child) => child || child === 0);

/** `attributes` may hold `HANDLERS`, and `style` as an object. One that is null, undefined or false is left out. */
function built(made, { style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) made[name] = value || null;
    else if (name === "class") made.setAttribute(name, present([value]).join(" "));
    else if ((value ?? false) !== false) made.setAttribute(name, value);
  }
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
  made.append(...present(children));
  return made;
}

export const element = (tag, attributes = {}, ...children) => built(document.createElement(tag), attributes, children);
export const figure = (tag, attributes = {}, ...children) =>
  built(document.createElementNS(SVG, tag), attributes, children);
export const note = (text) => element("p", { class: "note" }, text);

function mend(old, wanted) {
  if (old.nodeName !== wanted.nodeName) return old.replaceWith(wanted);
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== wanted.data) old.data = wanted.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style")
      old.style.cssText = wanted.style.cssText; // The page's policy forbids the attribute.
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = wanted[name];
  fill(old, ...wanted.childNodes);
}

/** Makes these the children of `parent`. Nodes are kept where they can be, and so are the focus and the scrolling. */
export function fill(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const old = [...parent.childNodes];
  wanted.forEach((node, at) => (at < old.length ? mend(old[at], node) : parent.append(node)));
  for (const extra of old.slice(wanted.length)) extra.remove();
}

/** Lines from the server. Those that stand in columns keep their spacing. */
export function paragraphs(lines) {
  const shown = [];
  for (const text of lines) {
    const inColumns = /^\s|\S {2}/.test(text) && !/[.。]$/.test(text.replace(/( \.)+$/, ""));
    if (inColumns && shown.at(-1)?.tagName === "PRE") shown.at(-1).textContent += `\n${text}`;
    else shown.push(element(inColumns ? "pre" : "p", {}, text));
  }
  return shown;
}

/** A handler for the first click of a double click alone. By the second, something else may be under the pointer. */
export const single = (action) => (event) => event.detail > 1 || action();

export const range = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, index) => from + index);
