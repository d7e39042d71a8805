// The page's one state: a set of text fields, from which every panel is drawn. A field at its default is absent.
// All but the passing ones stand in the address.

/**
 * The cell under the pointer; the player's unfinished move, as marks or typed; a move that is being tried, and the
 * page's own reason against one; "hint" or "why"; whether the engine was unsure of its move; the lists that are
 * shown in full; and whether the field for openings was asked for, a law's button pressed, and the code copied.
 */
const PASSING = [
  "hover",
  "marks",
  "typed",
  "attempt",
  "refusal",
  "advice",
  "unsure",
  "unfolded",
  "openings",
  "pressed",
  "copied",
];
/** Browsers refuse a page that changes its address too often. */
const [MOST_WRITES, WRITES_PERIOD] = [90, 10_000];

/** Marks the entries of the history that the page has seen. */
const OWN_ENTRY = "nimber";

let fields = fromAddress();
let changed = () => {};
let leaving = () => {};
let writes = [];
let lateWrite;

function fromAddress() {
  return new Map([...new URLSearchParams(location.hash.slice(1))].filter(([name]) => !PASSING.includes(name)));
}

const address = () => `#${new URLSearchParams([...fields].filter(([name]) => !PASSING.includes(name)))}`;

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
export const gameFields = () => ({
  game: isTyped() ? get("rule") : gameName(),
  ...pick("p.", "misere", "start", "on", "head"),
});

const matchBasis = () => [gameFields(), pick("from", "first"), get("look") === "coins"];
const turnBasis = () => [matchBasis(), pick("line", "look", "view")];
const marksBasis = () => [turnBasis(), get("marks")];
/** What a field rests on. It is dropped when that changes. */
const BASES = {
  line: matchBasis,
  law: () => [gameFields(), pick("heaps", "arity", "grundy")],
  marks: turnBasis,
  advice: turnBasis,
  attempt: marksBasis,
  refusal: marksBasis,
  typed: matchBasis,
  unsure: turnBasis,
  hover: () => get("view"),
  copied: () => [BASES.law(), pick("law", "size", "slice.")],
  unfolded: () => [turnBasis(), pick("cell")],
};

function write(isNewEntry) {
  clearTimeout(lateWrite);
  if (address() === (location.hash || "#")) return;
  writes = writes.filter((time) => time > performance.now() - WRITES_PERIOD);
  // The last tenth is kept for what must not wait: a move, or another game.
  if (writes.length >= MOST_WRITES * (isNewEntry ? 1 : 0.9)) {
    lateWrite = setTimeout(write, 200, isNewEntry);
    return;
  }
  writes.push(performance.now());
  history[isNewEntry ? "pushState" : "replaceState"](OWN_ENTRY, "", address());
}

function change(changes, isNewEntry) {
  const before = Object.entries(BASES).map(([name, basis]) => [name, JSON.stringify(basis())]);
  const hadMoves = fields.has("line");
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || (value === "" && name !== "rule")) fields.delete(name);
    else fields.set(name, String(value));
  }
  for (const [name, basis] of before) {
    if (!(name in changes) && JSON.stringify(BASES[name]()) !== basis) fields.delete(name);
  }
  write(isNewEntry || (hadMoves && !fields.has("line")));
  changed();
}

/** Sets fields. "" and null remove one, but only null removes `rule`. */
export const update = (changes) => change(changes, false);

/** The same, as a step that Back undoes. */
export const go = (changes) => change(changes, true);

export function watch(listener) {
  changed = listener;
}

/** `listener` is called while the state is still the one that Back, Forward or a new link is about to replace. */
export function beforeHistoryMoves(listener) {
  leaving = listener;
}

addEventListener("popstate", ({ state }) => {
  leaving();
  const language = get("lang");
  fields = fromAddress();
  // The language is the reader's, and not a step to undo. Only a new link sets it.
  if (state === OWN_ENTRY && language) fields.set("lang", language);
  history.replaceState(OWN_ENTRY, "");
  write(false);
  changed();
});

history.replaceState(OWN_ENTRY, "");
