// Elements are built only here, and a string among their children is always text.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter(Boolean));
}

export const note = (text) => element("p", { className: "note" }, text);

/** A position, which is a list of parts: `(3, 5) + 4`. */
export function positionText(parts) {
  const cell = (text) => (/^-?[0-9]+$/.test(text) ? text : `"${text}"`);
  const written = (part) => (part.length === 1 ? cell(part[0]) : `(${part.map(cell).join(", ")})`);
  return parts.map(written).join(" + ") || "∅";
}
