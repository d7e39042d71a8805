// The page's state is a set of text fields, kept in the address. A field at its default is absent.

const listeners = [];
let fields = read();
let writing;

function read() {
  return new Map(new URLSearchParams(location.hash.slice(1)));
}

export const get = (name) => fields.get(name) ?? "";

/** The fields with these names. A name that ends in a dot stands for all that begin with it. */
export function pick(...names) {
  const wanted = (key) => names.some((name) => (name.endsWith(".") ? key.startsWith(name) : key === name));
  return Object.fromEntries([...fields].filter(([key]) => wanted(key)).sort());
}

export const without = (...names) => Object.fromEntries(Object.keys(pick(...names)).map((name) => [name, ""]));

/** A typed rule if there is one, even an empty one; otherwise a name from the catalogue. */
export const isTyped = () => fields.has("rule");
export const gameName = () => get("game") || "wythoff";
export const gameFields = () => ({ game: isTyped() ? get("rule") : gameName(), ...pick("p.", "misere", "start") });
export const familyFields = () => ({ ...gameFields(), ...pick("heaps", "arity") });

/** Fields that are dropped when what they rest on changes: the moves played, and the formula or code asked for. */
const DEPENDENT = {
  line: () => JSON.stringify([gameFields(), pick("from", "first")]),
  law: () => JSON.stringify([familyFields(), pick("grundy")]),
};

export function update(changes) {
  const before = Object.entries(DEPENDENT).map(([name, basis]) => [name, basis()]);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || (value === "" && name !== "rule")) fields.delete(name);
    else fields.set(name, String(value));
  }
  for (const [name, basis] of before) if (DEPENDENT[name]() !== basis) fields.delete(name);
  clearTimeout(writing); // Browsers limit how often the address may change.
  writing = setTimeout(() => history.replaceState(null, "", `#${new URLSearchParams([...fields])}`), 150);
  notify();
}

export function notify() {
  for (const listener of listeners) listener();
}

export function watch(listener) {
  listeners.push(listener);
}

addEventListener("hashchange", () => {
  clearTimeout(writing);
  fields = read();
  notify();
});
